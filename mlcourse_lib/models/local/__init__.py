"""Neighbours, kernels, trees and forests (lesson 04)."""

__all__: list[str] = []
