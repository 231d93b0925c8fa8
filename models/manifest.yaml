# Which models each profile uses, and where each model comes from.
#
# A model has one of these kinds:
#   files    downloaded from the Hugging Face hub and used as they are
#   whisper  OpenAI's weights, downloaded and converted to whisper.cpp's format
#   import   downloaded, then imported into Ollama
#   library  pulled by Ollama from its own library, which checks the digests
#
# vram_gib is an estimate from file sizes and context lengths.

profiles:
  gpu:
    summary: for a card with 24 GB
    whisper: whisper-large-v3-turbo
    piper: [en_US-ljspeech-medium]
    xtts: xtts-v2
    fast: {model: "qwen3:4b-instruct-2507-q4_K_M", context: 4096}
    smart: {model: "qwen3:14b", context: 8192}
    embed: {model: "nomic-embed-text:v1.5", context: 2048}
    vision: {model: "qwen2.5vl:7b", context: 8192}
    timeout: 30s
  cpu:
    summary: for a machine with no such card
    whisper: whisper-base.en
    piper: [en_US-ljspeech-medium]
    fast: {model: "qwen3:4b-instruct-2507-q4_K_M", context: 8192}
    smart: {model: "qwen3:4b-instruct-2507-q4_K_M", context: 8192}
    embed: {model: "nomic-embed-text:v1.5", context: 2048}
    timeout: 3m
  test:
    summary: the smallest real models, whose advice is worth nothing
    whisper: whisper-tiny.en
    piper: [en_US-ljspeech-medium, en_US-john-medium, en_GB-cori-high]
    fast: {model: "outcry-smollm2:360m", context: 4096}
    smart: {model: "outcry-smollm2:360m", context: 4096}
    embed: {model: "outcry-minilm:l6-v2", context: 512}
    timeout: 3m
    private_ollama: true

models:
  whisper-large-v3-turbo:
    kind: files
    licence: MIT
    vram_gib: 2.3
    repository: ggerganov/whisper.cpp
    revision: 5359861c739e955e79d9a303bcbc70fb988958b1
    files:
      - {path: ggml-large-v3-turbo.bin, bytes: 1624555275, sha256: 1fc70f774d38eb169993ac391eea357ef47c88757ef72ee5943879b7e8e2bc69}
  whisper-base.en:
    kind: whisper
    licence: Apache-2.0
    repository: openai/whisper-base.en
    revision: 911407f4214e0e1d82085af863093ec0b66f9cd6
    files:
      - {path: config.json, bytes: 1937, sha256: 160c1df40a60d4ef5a6014d536fd845c33aabfd1f318458ac7f87cfe91ebbe76}
      - {path: model.safetensors, bytes: 290401888, sha256: d4dd5542fd6a1d35639e21384238f3bfe6c557c849d392b5905d33ee29e71db5}
      - {path: preprocessor_config.json, bytes: 184990, sha256: 9b5cd03a36fbb8a627c64d98a5b5b126ead95a77720723944487311f0110b666}
      - {path: vocab.json, bytes: 798156, sha256: 3ba3c3109ff33976c4bd966589c11ee14fcaa1f4c9e5e154c2ed7f99d80709e7}
  whisper-tiny.en:
    kind: whisper
    licence: Apache-2.0
    repository: openai/whisper-tiny.en
    revision: 87c7102498dcde7456f24cfd30239ca606ed9063
    files:
      - {path: config.json, bytes: 1937, sha256: b5366317df280f79e6cc366f259f379674f81a8721d458acf2e00680ccb10b1d}
      - {path: model.safetensors, bytes: 151060136, sha256: db59695928ded6043adaef491a53ef4e12da9611184d77c53baa691a60b958ad}
      - {path: preprocessor_config.json, bytes: 184990, sha256: 9b5cd03a36fbb8a627c64d98a5b5b126ead95a77720723944487311f0110b666}
      - {path: vocab.json, bytes: 798156, sha256: 3ba3c3109ff33976c4bd966589c11ee14fcaa1f4c9e5e154c2ed7f99d80709e7}

  en_US-ljspeech-medium:
    kind: files
    licence: MIT
    repository: rhasspy/piper-voices
    revision: 787e2bde51f316fdd6727dbe37b765f37c766413
    files:
      - {path: en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx, bytes: 63531379, sha256: 6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22}
      - {path: en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx.json, bytes: 4972, sha256: 141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860}
  en_US-john-medium:
    kind: files
    licence: MIT
    repository: rhasspy/piper-voices
    revision: 787e2bde51f316fdd6727dbe37b765f37c766413
    files:
      - {path: en/en_US/john/medium/en_US-john-medium.onnx, bytes: 63531379, sha256: 789c6c875726e627ddee93d51d8727859abe9c091c3d141591f4b83c2072e988}
      - {path: en/en_US/john/medium/en_US-john-medium.onnx.json, bytes: 4965, sha256: af60f177b6b550f3d7a302720c0fb89e7f94a82b5dca464775ef63b1c69ba09a}
  en_GB-cori-high:
    kind: files
    licence: MIT
    repository: rhasspy/piper-voices
    revision: 787e2bde51f316fdd6727dbe37b765f37c766413
    files:
      - {path: en/en_GB/cori/high/en_GB-cori-high.onnx, bytes: 114219352, sha256: 470b4dd634c98f8a4850d7626ffc3dfc90774628eeef6605a6dd8f88f30a5903}
      - {path: en/en_GB/cori/high/en_GB-cori-high.onnx.json, bytes: 4963, sha256: 9e7fb5b5671612c22f3c81cbe46c1ae87b031a4632bcb509e499dad6f1e2adec}
  xtts-v2:
    kind: files
    licence: Coqui Public Model License 1.0.0
    vram_gib: 3.0
    repository: coqui/XTTS-v2
    revision: 6c2b0d75eae4b7047358e3b6bd9325f857d43f77
    files:
      - {path: model.pth, bytes: 1867929118, sha256: c7ea20001c6a0a841c77e252d8409f6a74fb423e79b3206a0771ba5989776187}
      - {path: config.json, bytes: 4368, sha256: ef262b1454dd2a77e1461b0b2cd53e19b8a7624cc131b837d36df67356bc75e8}
      - {path: vocab.json, bytes: 361219, sha256: 928260878a59da8a72a2a5b7687fea29d5106137669d90945430fe17e415304a}
      - {path: speakers_xtts.pth, bytes: 7754818, sha256: f0f6137c19a4eab0cbbe4c99b5babacf68b1746e50da90807708c10e645b943b}
      - {path: LICENSE.txt, bytes: 4014, sha256: 190f6d7c19b8984f91b97712b94ce92d2b2e640fc677dacab966e955ece9d043}

  "qwen3:4b-instruct-2507-q4_K_M": {kind: library, licence: Apache-2.0, vram_gib: 3.4}
  "qwen3:14b": {kind: library, licence: Apache-2.0, vram_gib: 10.5}
  "nomic-embed-text:v1.5": {kind: library, licence: Apache-2.0, vram_gib: 0.7}
  # It takes the smart model's place on the card while it runs.
  "qwen2.5vl:7b": {kind: library, licence: Apache-2.0}

  "outcry-smollm2:360m":
    kind: import
    licence: Apache-2.0
    chat: true
    repository: HuggingFaceTB/SmolLM2-360M-Instruct
    revision: a10cc1512eabd3dde888204e902eca88bddb4951
    files:
      - {path: config.json, bytes: 846, sha256: 224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee}
      - {path: model.safetensors, bytes: 723674912, sha256: e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e}
      - {path: special_tokens_map.json, bytes: 655, sha256: 2b7379f3ae813529281a5c602bc5a11c1d4e0a99107aaa597fe936c1e813ca52}
      - {path: tokenizer.json, bytes: 2104556, sha256: 9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c}
      - {path: tokenizer_config.json, bytes: 3764, sha256: 4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df}
  "outcry-minilm:l6-v2":
    kind: import
    licence: Apache-2.0
    repository: sentence-transformers/all-MiniLM-L6-v2
    revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    files:
      - {path: 1_Pooling/config.json, bytes: 190, sha256: 4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23}
      - {path: config.json, bytes: 612, sha256: 953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41}
      - {path: model.safetensors, bytes: 90868376, sha256: 53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db}
      - {path: modules.json, bytes: 349, sha256: 84e40c8e006c9b1d6c122e02cba9b02458120b5fb0c87b746c41e0207cf642cf}
      - {path: sentence_bert_config.json, bytes: 53, sha256: fc1993fde0a95c24ec6c022539d41cf6e2f7c9721e5415d6fb6897472a9cd4b7}
      - {path: special_tokens_map.json, bytes: 112, sha256: 303df45a03609e4ead04bc3dc1536d0ab19b5358db685b6f3da123d05ec200e3}
      - {path: tokenizer.json, bytes: 466247, sha256: be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037}
      - {path: tokenizer_config.json, bytes: 350, sha256: acb92769e8195aabd29b7b2137a9e6d6e25c476a4f15aa4355c233426c61576b}
