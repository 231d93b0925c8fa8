// Package serving takes the settings to a running Ollama and the advisor's
// configuration for it. It stands apart so that the voice does not import the advisor.
package serving

import (
	"context"
	"path/filepath"

	"gopkg.in/natefinch/lumberjack.v2"

	"outcry/internal/advisor/llm"
	"outcry/internal/config"
	"outcry/internal/models"
)

// Server is an Ollama with the profile that it serves.
type Server struct {
	*models.Ollama
	Kit *models.Kit
	log *lumberjack.Logger
}

// Start finds an Ollama or starts one, which logs to ollama.log. Call Stop afterwards.
func Start(ctx context.Context, home config.Home, settings *config.Settings) (*Server, error) {
	kit, err := models.Open(home, settings)
	if err != nil {
		return nil, err
	}
	log := &lumberjack.Logger{Filename: filepath.Join(filepath.Dir(home.Log()), "ollama.log"), MaxSize: 5, MaxBackups: 1}
	ollama, err := kit.StartOllama(ctx, home, log)
	if err != nil {
		_ = log.Close()
		return nil, err
	}
	return &Server{Ollama: ollama, Kit: kit, log: log}, nil
}

// Stop ends the server if Start started it.
func (s *Server) Stop() {
	s.Ollama.Stop()
	_ = s.log.Close()
}

// Config is what llm.New needs to use the server.
func (s *Server) Config() llm.Config {
	model := func(role models.Role) llm.Model { return llm.Model{Name: role.Model, Context: role.Context} }
	return llm.Config{
		URL:  s.URL.String(),
		Fast: model(s.Kit.Fast), Smart: model(s.Kit.Smart), Embed: model(s.Kit.Embed), Vision: model(s.Kit.Vision),
		Timeout: s.Kit.Timeout, GPU: s.Kit.Name == "gpu",
	}
}

// Gaps lists the language models that the server lacks.
func (s *Server) Gaps(ctx context.Context) ([]models.Gap, error) {
	return s.Kit.OllamaGaps(ctx, s.Ollama)
}
