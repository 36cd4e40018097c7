"""Empirical risk minimisation: losses, feature maps and penalised linear models (lesson 02)."""
