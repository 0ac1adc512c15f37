"""`covey open`: the report, served on loopback with editing switched on."""
