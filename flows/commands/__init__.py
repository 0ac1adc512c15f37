"""What `python -m flows` runs. Each checks params.yaml, finds a server, and then imports a flow."""
