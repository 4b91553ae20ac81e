"""The chosen columns and a model, checked and ready to fit."""
