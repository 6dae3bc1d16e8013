"""Words to arrays: one piece of code for training and for inference."""
