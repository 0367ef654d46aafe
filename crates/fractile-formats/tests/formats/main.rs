//! Readers and writers, tested from outside.

mod damage;
mod rasters;
mod tables;
mod writers;
