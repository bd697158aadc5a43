"""The window. It draws what the engine has decided, and sends back what the user wants."""
