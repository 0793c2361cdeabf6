"""What people see of a bridge by itself."""
