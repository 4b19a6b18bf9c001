"""The form and size of what the model is sent."""
