//! Readers and writers, tested from outside.

mod tables;
mod writers;
