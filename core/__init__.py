"""What every layer shares and no layer owns: messages and shapes. No Django."""
