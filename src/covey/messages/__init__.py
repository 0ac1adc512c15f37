"""What Covey tells its caller while it works: refusals and progress."""
