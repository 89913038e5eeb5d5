//! The junit.
