//! Layer names as small numbers.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Stands for a layer's name; [`World::layer_name`](super::World::layer_name) spells it out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layer(pub(crate) u32);

/// Every layer named so far, whatever the letter case. None is ever forgotten, so a [`Layer`] outlives any edit.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Layers {
    names: Vec<String>,
    by_name: BTreeMap<String, Layer>,
}

impl Layers {
    pub fn find(&self, name: &str) -> Option<Layer> {
        self.by_name.get(name).or_else(|| self.by_name.get(&name.to_lowercase())).copied()
    }

    pub fn add(&mut self, name: &str) -> Layer {
        self.find(name).unwrap_or_else(|| {
            let layer = Layer(self.names.len() as u32);
            self.names.push(name.into());
            self.by_name.insert(name.to_lowercase(), layer);
            layer
        })
    }

    pub fn name(&self, layer: Layer) -> &str {
        self.names.get(layer.0 as usize).map_or("", String::as_str)
    }
}
