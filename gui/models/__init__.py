"""The screens' state, and all that the user can ask of it, with no Qt."""
