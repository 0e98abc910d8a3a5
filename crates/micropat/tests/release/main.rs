//! What version 0.1.0 computed and wrote, which every later version must reproduce and open.
//!
//! Commit a3c85d0 made everything in `records`, `indexes` and `models`, by running the cases that
//! these tests list on the images of [`drawing`] and saving the results. They are never made
//! again: a difference means that users' stored vectors no longer match new ones. Presets may be
//! redefined, so each is pinned by the recipe that it had then.

mod drawing;
mod indexes;
mod models;
mod old_indexes;
mod rankings;
mod records;
mod vectors;
mod words;
