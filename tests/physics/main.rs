//! The simulation against truths from outside it: closed forms, conservation laws, symmetry and brute force.

mod brute_force;
mod collisions;
mod conformance;
mod containment;
mod controls;
mod designed;
mod driving;
mod edits;
mod geometry;
mod gravity;
mod handles;
mod heap_laws;
mod heaps;
mod materials;
mod motion;
mod outlines;
mod random_scene;
mod rapier;
mod rapier_levels;
mod reactions;
mod resistance;
mod rivals;
mod round_zones;
mod saving;
mod support;
mod trigger;
