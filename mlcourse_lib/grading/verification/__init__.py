"""Tests an assignment itself, for `mlcourse verify`: its form, its checks and its release."""
