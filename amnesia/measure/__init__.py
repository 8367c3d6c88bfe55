"""Figures and stuck episodes, computed from the stored history with no model."""
