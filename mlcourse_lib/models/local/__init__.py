"""Local averages: neighbours, kernels, trees, forests and boosting (lesson 04)."""
