//! The sandbox in a window of a phone's size.
