# Each guard is code that keeps a promise. With `code` replaced by `without`, its test must fail.

# 1. One door
- guard: the gate and breakers decide an entry
  file: trading/desk/entry.go
  code: 'if !checks.Passed() {'
  without: 'if false {'
  test: TestGateAndBreakersRunAgainAtConfirmation
- guard: the gate is consulted
  file: trading/desk/review.go
  code: 'risk.Gate(e.Proposal, s.rules, facts, portfolio)'
  without: 'risk.Gate(e.Proposal, s.rules, facts, portfolio)[:0]'
  test: TestSellingWhatIsNotHeldIsRefused
- guard: the breakers are consulted
  file: trading/desk/review.go
  code: 'risk.Breakers(holding, s.limits, portfolio)'
  without: 'risk.Breakers(holding, s.limits, portfolio)[:0]'
  test: TestOrderRateIsLimited
- guard: working entries count
  file: trading/desk/review.go
  code: 'func(i *intent) bool { return !i.Closes }'
  without: 'func(i *intent) bool { return false }'
  test: TestWorkingOrdersCountAgainstTheBreakers
- guard: cash just spent counts
  file: trading/desk/review.go
  code: 's.account.Cash.Sub(s.spent.Sub(s.spentAtSync))'
  without: 's.account.Cash'
  test: TestCashIsNotSpentTwiceBeforeTheAccountIsReadAgain
- guard: the feed cannot write
  file: market/feed/feed.go
  code: 'request.Method != http.MethodGet'
  without: 'false'
  test: TestTheFeedCannotWrite
- guard: a repriced entry is gated
  file: trading/desk/working.go
  code: 'if r.entry != nil {'
  without: 'if false {'
  test: TestRepricingAnEntryPassesTheGateAgain
- guard: release needs autopilot
  file: trading/desk/stage.go
  code: 'case !m.autopilot || !m.staged.auto:'
  without: 'case !m.staged.auto:'
  test: TestAutopilotSendsOnlyTheUsersAndRobosOrders
- guard: the robo trader needs autopilot
  file: trading/desk/stage.go
  code: 'case !m.autopilot || !t.auto:'
  without: 'case !t.auto:'
  test: TestAutopilotSendsOnlyTheUsersAndRobosOrders
- guard: a model's order always needs the user
  file: trading/desk/preview.go
  code: 'isOrder && (origin == User || origin == Robo)'
  without: 'isOrder'
  test: TestAutopilotSendsOnlyTheUsersAndRobosOrders
- guard: a looser stop needs the user
  file: trading/desk/stops.go
  code: '!ok || loosens || fires ||'
  without: '!ok || loosens && false || fires ||'
  test: TestOnlyATighterStopNeedsNoConfirmation
- guard: an entry stays within the read-back
  file: trading/desk/entry.go
  code: 'min(walkPrice(i, p.Legs, net), i.Limit)'
  without: 'walkPrice(i, p.Legs, net)'
  test: TestEntryWalksNoFurtherThanWasReadBackAndGoesStale

# 2. Same words, same action
- guard: unaddressed talk reaches no model
  file: dialog/listening.go
  code: 'turn.Reason != "" && d.state.Listening == Open'
  without: 'true'
  test: TestOnlyTalkMeantForOutcryIsJournalledAndTheJournalMayFail
- guard: unaddressed speech cannot act
  file: dialog/listening.go
  code: 'case kind == Acts:'
  without: 'case false:'
  test: TestUnaddressedSpeechMayAskOrStageAndNothingElse
- guard: unaddressed speech displaces no order
  file: dialog/listening.go
  code: 'case kind == Stages && d.orderWaits():'
  without: 'case false:'
  test: TestUnaddressedSpeechNeverDisplacesAStagedOrder

# 3. The confirm phrase approves one thing, once
- guard: confirmation names its ticket
  file: trading/desk/stage.go
  code: 's.staged != nil && s.staged.ID == id'
  without: 's.staged != nil'
  test: TestConfirmApprovesOneThingOnce
- guard: a ticket is used up
  file: trading/desk/stage.go
  code: "t := m.staged\n\tm.staged = nil"
  without: 't := m.staged'
  test: TestConfirmApprovesOneThingOnce
- guard: a ticket must have been read back
  file: trading/desk/stage.go
  code: 'case m.staged.ExpiresAt.IsZero():'
  without: 'case false:'
  test: TestConfirmApprovesOneThingOnce
- guard: a ticket lapses
  file: trading/desk/stage.go
  code: 'm.due(m.staged.lapsesAt)'
  without: 'false'
  test: TestConfirmApprovesOneThingOnce
- guard: speech must follow the read-back
  file: dialog/confirm.go
  code: 'turn.Source == Spoken && !turn.follows(current)'
  without: 'false'
  test: TestSendItIsJudgedByWhenItWasCaptured
- guard: a button names its order
  file: dialog/confirm.go
  code: 'named != "" && (current == nil || current.id != named)'
  without: 'named != "" && false'
  test: TestAButtonApprovesOnlyTheOrderThatItNames
- guard: autopilot waits for silence
  file: dialog/confirm.go
  code: 'stillWaits && silent &&'
  without: 'stillWaits && (silent || true) &&'
  test: TestAutopilotHoldsAnOrderUnlessSilenceWasHeard
- guard: autopilot sends no guess
  file: dialog/confirm.go
  code: 'turn.Addressed && !turn.Guessed &&'
  without: 'turn.Addressed &&'
  test: TestAutopilotLeavesTheseStaged
- guard: Outcry never speaks the phrase
  file: voice/spoken/words.go
  code: '" the confirm phrase"'
  without: '"send it"'
  test: TestWords

# 4. No control of ours refuses an exit
- guard: exits run while halted
  file: trading/desk/exit.go
  code: "func (m *machine) signalExits() {\n\tif !m.trading() {"
  without: "func (m *machine) signalExits() {\n\tif !m.trading() || m.halt != \"\" {"
  test: TestStopFiresUnderEveryControlOfOurs
- guard: exits keep a share of the rate limit
  file: trading/desk/exit.go
  code: 'm.afford(1, exitShare)'
  without: 'm.afford(1, entryShare)'
  test: TestStopFiresUnderEveryControlOfOurs
- guard: a sale of what is held is an exit
  file: trading/desk/preview.go
  code: 't.asClose(v.state); ok {'
  without: 't.asClose(v.state); ok && false {'
  test: TestSellingWhatIsHeldIsACloseEvenWhenHalted
- guard: an exit needs no quote
  file: trading/desk/closeprice.go
  code: 'm.since(max(i.startedAt, p.quotedAt)) > quotePatience'
  without: 'false'
  test: TestCloseWithNoQuoteGoesAtTheMarket
- guard: a covered short goes first
  file: trading/desk/cover.go
  code: 'found := m.dependents(p, m.unclaimed(p, false))'
  without: 'found := []dependent{}'
  test: TestSharesThatCoverACallGoAfterIt
- guard: a bug halts entries
  file: trading/desk/desk.go
  code: 'd.machine.trip(fmt.Sprintf("the desk hit a bug (%v)", bug))'
  without: '_ = fmt.Sprint()'
  test: TestABugHaltsEntriesAndLeavesExitsAlive
- guard: an assigned spread keeps its hedge
  file: trading/desk/reconcile.go
  code: 'why == assigned && p.Managed'
  without: 'false'
  test: TestAssignedSpreadKeepsItsHedge
- guard: a spread is not closed past its width
  file: trading/desk/closeprice.go
  code: 'price = min(price, ceiling)'
  without: ''
  test: TestASpreadIsNotClosedPastItsWidth

# 5. The kill switch latches
- guard: a halt denies entries
  file: trading/desk/review.go
  code: 'deny(s.halt != "",'
  without: 'deny(false,'
  test: TestKillSwitchLatchesThroughRestartAndMidnight
- guard: a halt is read at the start
  file: trading/desk/open.go
  code: 'w.latch.read(!used)'
  without: 'w.latch.read(!used)[:0]'
  test: TestKillSwitchLatchesThroughRestartAndMidnight
- guard: a halt cancels working entries
  file: trading/desk/killswitch.go
  code: 'm.endEntries("trading was halted", everyPosition)'
  without: ''
  test: TestKillSwitchLatchesThroughRestartAndMidnight
- guard: a halt ends autopilot
  file: trading/desk/killswitch.go
  code: 'm.latch.retryAt = why, false, 0'
  without: 'm.latch.retryAt = why, m.autopilot, 0'
  test: TestKillSwitchLatchesThroughRestartAndMidnight
- guard: an unreadable latch is a halt
  file: trading/desk/latch.go
  code: 'err != nil || text != latchClear'
  without: 'err != nil && false'
  test: TestUnreadableLatchMeansHalted
- guard: an unwritable journal is a halt
  file: trading/desk/journal.go
  code: 'm.trip("the journal cannot be written")'
  without: ''
  test: TestUnwritableJournalHaltsAndSendsNoEntry
- guard: the daily loss trips it
  file: trading/desk/day.go
  code: "\tm.watchLoss(r)\n"
  without: ''
  test: TestDailyLossTripsAndClearingItSetsANewBaseline
- guard: a transfer is no loss
  file: trading/desk/day.go
  code: 'day.Start.Add(amount)'
  without: 'day.Start'
  test: TestTransfersAreNeitherProfitNorLoss
- guard: a suspend is a restart
  file: trading/desk/machine.go
  code: 'if gap {'
  without: 'if gap && false {'
  test: TestASuspendCountsAsARestart

# 6. Nothing is sent twice and nothing is lost
- guard: an entry is durable first
  file: trading/desk/entry.go
  code: 'm.journal.durable >= o.needsSave && '
  without: ''
  test: TestUnwritableJournalHaltsAndSendsNoEntry
- guard: an unclear reply is unknown
  file: trading/desk/wire.go
  code: 'm.move(o, unknown)'
  without: 'm.move(o, rejected)'
  test: TestTimedOutEntryIsLookedUpAndNeverResent
- guard: only new fills are booked
  file: trading/desk/fills.go
  code: 'units := total.Sub(o.Filled)'
  without: 'units := total'
  test: TestRepeatedAndReorderedReportsCountEachFillOnce
- guard: a status never moves back
  file: trading/desk/order.go
  code: 'if !slices.Contains(transitions[o.State], to) {'
  without: 'if o.State == to {'
  test: TestRepeatedAndReorderedReportsCountEachFillOnce
- guard: no substitute goes before a cancel is final
  file: trading/desk/intent.go
  code: 'o.Intent == i.ID && o.live()'
  without: 'o.Intent == i.ID && o.live() && o.State != cancelling'
  test: TestFillThatWinsARaceWithACancelIsNotBoughtAgain
- guard: an exit that missed the journal is adopted
  file: trading/desk/fills.go
  code: 'if !ours || p == nil'
  without: 'if !ours || true || p == nil'
  test: TestCrashAtEachEffect
- guard: a failed query changes nothing
  file: trading/desk/sync.go
  code: 'if !r.hasPositions {'
  without: 'if false {'
  test: TestAFailedQueryNeverMeansFlat
- guard: positions may trail a fill
  file: trading/desk/reconcile.go
  code: 'return justFilled ||'
  without: 'return justFilled && false ||'
  test: TestPositionsThatTrailASaleAreNotTakenForAPurchase
- guard: the rate limit is kept
  file: trading/desk/meter.go
  code: 'len(m.meter.sent)+requests > share'
  without: 'false'
  test: TestManyExitsAtOnceStayUnderTheRateLimit
- guard: a forgotten order is not adopted again
  file: trading/desk/position.go
  code: 'm.AsOf.Add(-orderMemory)'
  without: 'm.AsOf'
  test: TestSuspendDoesNotBookAnOldFillAgain
- guard: an edited order stays ours
  file: trading/desk/fills.go
  code: 'm.followEdit(o, report.ReplacedBy)'
  without: ''
  test: TestAReplacedStopIsFollowed
- guard: a blink of the positions is not believed
  file: trading/desk/reconcile.go
  code: 'if m.awaitsEvidence(o, causes) {'
  without: 'if false {'
  test: TestPositionsThatBlinkKeepTheirStops

# 7. Unknown means no
- guard: a stale quote denies
  file: trading/risk/gate_quotes.go
  code: 'age <= g.rules.MaxQuoteAge'
  without: 'true'
  test: TestEachRuleOfTheGateDeniesByItself
- guard: a missing or crossed quote denies
  file: trading/risk/gate_quotes.go
  code: 'g.checks.require(usable,'
  without: 'g.checks.require(true,'
  test: TestEachRuleOfTheGateDeniesByItself
- guard: an unreadable note denies
  file: trading/desk/review.go
  code: 'deny(s.rulesFault != "",'
  without: 'deny(false,'
  test: TestGateAndBreakersRunAgainAtConfirmation
- guard: an unread account denies
  file: trading/desk/review.go
  code: 'deny(unread,'
  without: 'deny(unread && false,'
  test: TestEntriesNeedAnOpenMarketAndAFreshAccount
- guard: an unpriced position denies
  file: trading/desk/review.go
  code: 's.unpriced); p != nil {'
  without: 's.unpriced); p != nil && false {'
  test: TestAnUnpricedPositionAlarmsAndStopsEntries
- guard: altered quotes price no live entry
  file: trading/risk/gate_quotes.go
  code: 'net.Indicative && g.facts.Live'
  without: 'false'
  test: TestEachRuleOfTheGateDeniesByItself

# 8. One exit rule
- guard: only managed units are closed
  file: trading/desk/position.go
  code: "if !p.Managed {\n\t\treturn strategy.ExitRules{}"
  without: "if false {\n\t\treturn strategy.ExitRules{}"
  test: TestCoreHoldingsAreOutsideTheBreakersAndCloseEverything
- guard: a close leaves the user's own shares
  file: trading/desk/close.go
  code: "\t\tl = own\n"
  without: ''
  test: TestExitsNeverTouchTheUsersOwnShares
- guard: one bad tick is doubted
  file: trading/desk/marks.go
  code: 'p.Managed && (!believed || !unsplit)'
  without: 'p.Managed && (!believed && false || !unsplit)'
  test: TestOneBadTickFiresNothing
- guard: a quote out of hours is no mark
  file: trading/desk/marks.go
  code: '!quoted || !m.marketOpen()'
  without: '!quoted'
  test: TestAQuoteOutOfHoursIsNoMark
- guard: a wide quote does not set the mark
  file: trading/desk/marks.go
  code: 'value = min(max(expected, net.Bid), net.Ask)'
  without: ''
  test: TestAWideOpenFiresNothing
- guard: a split fires no stop
  file: trading/desk/marks.go
  code: 'p.Managed && (!believed || !unsplit)'
  without: 'p.Managed && (!believed || !unsplit && false)'
  test: TestASplitMovesStopsAndFiresNone
- guard: an edit that fires is staged
  file: trading/desk/rules.go
  code: 'if len(fired) == 0 {'
  without: 'if true {'
  test: TestHalfTypedStopIsStagedNotFired
- guard: the last good rules survive
  file: trading/desk/open.go
  code: 'm.rules = lastGood'
  without: '_ = lastGood'
  test: TestEditingTheNoteMovesOpenStops

# 9. Nothing leaves the house
- guard: a cloud-hosted model is refused
  file: advisor/llm/client.go
  code: 'found.RemoteHost != "" || found.RemoteModel != ""'
  without: 'false'
  test: TestCloudModelsAreRefused
- guard: overheard talk is not kept
  file: dialog/dispatch.go
  code: 'if !d.meantForUs(turn) {'
  without: 'if false {'
  test: TestOnlyTalkMeantForOutcryIsJournalledAndTheJournalMayFail

# 10. Practice, then paper, then live
- guard: live needs the acknowledgement
  file: account/account.go
  code: 'case s.Kind == market.Live && !acknowledges(s.LiveAcknowledgement):'
  without: 'case false:'
  test: TestLiveNeedsTheTypedAcknowledgement
- guard: lost keys are an error
  file: account/account.go
  code: 'err = Record(home, market.Paper, "")'
  without: ''
  test: TestKeysMeanPaperAndLosingThemIsAnError
- guard: live listens for the wake word
  file: dialog/listening.go
  code: 'case account == market.Live:'
  without: 'case false:'
  test: TestLiveListensForTheWakeWordByDefault

# The dashboard
- guard: the dashboard needs its cookie
  file: web/guard/guard.go
  code: 'case !g.signedIn(r):'
  without: 'case false:'
  package: web
  test: TestALinkWorksOnceAndLeavesNoTokenBehind
- guard: the dashboard refuses a foreign host
  file: web/guard/guard.go
  code: 'case !g.allows(r.Host):'
  without: 'case false:'
  package: web
  test: TestAForeignHostIsRefusedEvenWithTheCookie
- guard: the dashboard refuses other sites
  file: web/guard/guard.go
  code: 'case foreign(r):'
  without: 'case false:'
  package: web
  test: TestAnotherSitesPageIsRefusedEvenWithTheCookie
