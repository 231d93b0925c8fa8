package models

import (
	"context"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// GPU is an NVIDIA card. The zero value means that there is none.
type GPU struct {
	Name      string
	MemoryMiB int
	UsedMiB   int
}

// gpuProfileMiB lets in the "24 GB" cards that report a little less.
const gpuProfileMiB = 22_000

// FitsProfile reports whether the card can hold the gpu profile.
func (g GPU) FitsProfile() bool { return g.MemoryMiB >= gpuProfileMiB }

func (g GPU) String() string {
	if g == (GPU{}) {
		return "no NVIDIA card was found"
	}
	return fmt.Sprintf("the card is %s, with %.0f GB", g.Name, float64(g.MemoryMiB)/1024)
}

// FindGPU asks the driver for the card with the most memory.
func FindGPU() GPU {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	listing, err := exec.CommandContext(ctx, "nvidia-smi", "--query-gpu=memory.total,memory.used,name", "--format=csv,noheader,nounits").Output()
	if err != nil {
		return GPU{}
	}
	return largestGPU(string(listing))
}

func largestGPU(listing string) GPU {
	var largest GPU
	for line := range strings.Lines(listing) {
		memory, rest, _ := strings.Cut(line, ",")
		used, name, _ := strings.Cut(rest, ",")
		if mib, err := strconv.Atoi(strings.TrimSpace(memory)); err == nil && mib > largest.MemoryMiB {
			largest = GPU{Name: strings.TrimSpace(name), MemoryMiB: mib}
			largest.UsedMiB, _ = strconv.Atoi(strings.TrimSpace(used))
		}
	}
	return largest
}

// profileFor stays on gpu when only its Whisper is there, since a driver may not answer yet at boot.
func profileFor(card GPU, cache string) string {
	pulled := func(name string) bool {
		kit, err := OpenProfile(cache, name)
		return err == nil && exists(kit.WhisperModel())
	}
	if card.FitsProfile() || pulled("gpu") && !pulled("cpu") {
		return "gpu"
	}
	return "cpu"
}
