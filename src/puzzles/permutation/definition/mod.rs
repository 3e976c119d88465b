//! A puzzle as its file defines it.
