//! Readers and writers, tested from outside.

mod rasters;
mod tables;
mod writers;
