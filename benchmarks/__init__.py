"""Measurements of speed and quality. docs/ gives each one's command and result."""
