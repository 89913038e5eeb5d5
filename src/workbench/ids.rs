//! Names for items that outlast changes to their indices.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::editor::ItemIndex;
use crate::scene::{Edit, Kind, Scene};

/// One item, through any insertions, removals, seeks and undos. Edits and files speak in indices instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ItemId(u64);

pub(crate) type Selection = BTreeSet<ItemId>;

/// Hands out ids that it has not handed out before.
#[derive(Clone, Debug, Default)]
pub(super) struct IdSource(u64);

impl IdSource {
    pub fn fresh(&mut self) -> ItemId {
        self.0 += 1;
        ItemId(self.0)
    }
}

/// The id of each item of one scene.
#[derive(Clone, Debug, Default)]
pub(super) struct ItemIds {
    lists: BTreeMap<Kind, Vec<ItemId>>,
    /// The inverse of `lists`, built when it is first needed after an insertion or a removal.
    indices: OnceCell<HashMap<ItemId, ItemIndex>>,
}

impl ItemIds {
    pub fn new(scene: &Scene, source: &mut IdSource) -> Self {
        let mut ids = Self::default();
        ItemIndex::all(scene).for_each(|at| ids.lists.entry(at.kind).or_default().push(source.fresh()));
        ids
    }

    pub fn id_at(&self, at: ItemIndex) -> Option<ItemId> {
        self.lists.get(&at.kind)?.get(at.index).copied()
    }

    pub fn index_of(&self, id: ItemId) -> Option<ItemIndex> {
        self.indices.get_or_init(|| self.iter().collect()).get(&id).copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = (ItemId, ItemIndex)> {
        let lists = self.lists.iter();
        lists.flat_map(|(&kind, ids)| ids.iter().enumerate().map(move |(index, &id)| (id, ItemIndex { kind, index })))
    }

    /// Follows an edit that the scene has accepted. An insertion takes its id from `inserted`; a removal returns one.
    pub fn apply(&mut self, edit: &Edit, inserted: impl FnOnce() -> ItemId) -> Option<ItemId> {
        match edit {
            Edit::Insert(index, item) => {
                self.list_mut(item.kind()).insert(*index, inserted());
                None
            }
            Edit::Remove(kind, index) => Some(self.list_mut(*kind).remove(*index)),
            Edit::Replace(..) | Edit::Settings(_) => None,
        }
    }

    fn list_mut(&mut self, kind: Kind) -> &mut Vec<ItemId> {
        self.indices.take();
        self.lists.entry(kind).or_default()
    }
}
