//! The `webwell` command.

fn main() {}
