"""What an instructor gives to students: one zip, and notebooks that fetch it on Colab."""
