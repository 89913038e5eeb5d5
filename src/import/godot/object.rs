//! Godot's files, and the nodes and resources in them: things with a class and properties.

use std::borrow::Cow;
use std::collections::HashMap;
use std::rc::Rc;

use glam::{DAffine2, DVec2};

use super::syntax::{Index, Section, Value};
use crate::diagnostic::{Complaint, Diagnostic};
use crate::import::level::{MAX_VISITS, too_many};
use crate::import::source::Source;

/// A scene, a resource or a project's settings.
pub(super) struct File {
    pub source: Source,
    index: Index,
    /// The sections that declare resources, by whether they are in this file and by id.
    resources: HashMap<(bool, Box<str>), usize>,
    /// Its nodes, with the root first.
    pub branches: Vec<Branch>,
}

/// A node as one file has it. One that is only named on the way to another has no section.
#[derive(Default)]
pub(super) struct Branch {
    pub name: Box<str>,
    pub section: Option<u32>,
    pub children: Vec<u32>,
}

/// A node or a resource. An instanced node has a section in each scene that sets its properties.
#[derive(Clone, Default)]
pub(super) struct Object {
    pub class: String,
    /// The last overrides the others.
    pub sections: Vec<(Rc<File>, usize)>,
}

impl File {
    pub fn parse(source: Source) -> Result<Self, Diagnostic> {
        let mut file = Self { index: Index::of(&source)?, source, resources: HashMap::new(), branches: Vec::new() };
        let declared = file.sections().enumerate().filter_map(|(index, section)| {
            Some(((section.tag() == "sub_resource", section.label("id")?.into()), index))
        });
        (file.resources, file.branches) = (declared.collect(), file.grow_branches()?);
        Ok(file)
    }

    fn grow_branches(&self) -> Result<Vec<Branch>, Diagnostic> {
        let (mut branches, mut known) = (vec![Branch::default()], HashMap::<(u32, Box<str>), u32>::new());
        for (index, section) in (0..).zip(self.sections()).filter(|(_, section)| section.tag() == "node") {
            let (name, parent, mut at) = (section.label("name").unwrap_or_default(), section.label("parent"), 0);
            for step in parent.iter().flat_map(|path| path.split('/').filter(|&step| step != ".").chain([&*name])) {
                let (parent, new) = (at, branches.len() as u32);
                at = *known.entry((parent, step.into())).or_insert(new);
                if at == new {
                    branches[parent as usize].children.push(new);
                    branches.push(Branch { name: step.into(), ..Branch::default() });
                }
                if branches.len() > MAX_VISITS {
                    return Err(self.source.error_at(too_many(MAX_VISITS, "nodes"), section.span()));
                }
            }
            let branch = &mut branches[at as usize];
            (branch.name, branch.section) = (name.into(), Some(index));
        }
        Ok(branches)
    }

    pub fn section(&self, index: usize) -> Section<'_> {
        self.index.section(&self.source.text, index)
    }

    pub fn sections(&self) -> impl Iterator<Item = Section<'_>> {
        (0..self.index.len()).map(|index| self.section(index))
    }

    /// An attribute of the first section with a header.
    pub fn label(&self, name: &str) -> Option<Cow<'_, str>> {
        self.sections().nth(1)?.label(name)
    }

    /// 2 in Godot 3, and 3 or more in Godot 4.
    pub fn format(&self) -> Option<f64> {
        self.label("format")?.parse().ok()
    }

    pub fn is_godot_3(&self) -> bool {
        self.format() == Some(2.0)
    }

    /// The section that a `SubResource(id)` or an `ExtResource(id)` stands for.
    pub fn declaration(&self, reference: Value<'_>) -> Option<usize> {
        self.resources.get(&(reference.callee()? == "SubResource", reference.parts().next()?.typed().into())).copied()
    }
}

impl Object {
    pub fn new(class: Option<Cow<'_, str>>, file: &Rc<File>, section: usize) -> Self {
        Self { class: class.unwrap_or_default().into(), sections: vec![(file.clone(), section)] }
    }

    /// The overriding one first.
    pub fn layers(&self) -> impl Iterator<Item = (&Rc<File>, Section<'_>)> {
        self.sections.iter().rev().map(|(file, index)| (file, file.section(*index)))
    }

    pub fn is_godot_3(&self) -> bool {
        self.layers().any(|(file, _)| file.is_godot_3())
    }

    /// A property, and the file in which any reference in it has its meaning.
    pub fn find(&self, key: &str) -> Option<(&Rc<File>, Value<'_>)> {
        self.layers().find_map(|(file, section)| Some((file, section.property(key)?.0)))
    }

    /// Whether a property is set to anything but `null`, `false`, no text or zeros.
    pub fn has(&self, key: &str) -> bool {
        self.find(key).is_some_and(|(_, value)| match value.vector() {
            Some(vector) => vector != DVec2::ZERO,
            None => value.number() != Some(0.0) && !matches!(&*value.typed(), "null" | "false" | ""),
        })
    }

    /// A property as `convert` reads it. It is an error if it is there and is not what is `wanted`.
    pub fn get<'a, T>(
        &'a self,
        key: &str,
        wanted: &str,
        convert: impl FnOnce(Value<'a>) -> Option<T>,
    ) -> Result<Option<T>, Diagnostic> {
        let found = self.layers().find_map(|(file, section)| Some((file, section.property(key)?)));
        let Some((file, (value, span))) = found else { return Ok(None) };
        let complaint = || Complaint::new(format!("`{key}` must be {wanted}"), "mend it, or save it again from Godot");
        convert(value).map(Some).ok_or_else(|| file.source.error_at(complaint(), span))
    }

    pub fn number(&self, key: &str, default: f64) -> Result<f64, Diagnostic> {
        Ok(self.get(key, "a number", Value::number)?.unwrap_or(default))
    }

    pub fn flag(&self, key: &str, default: bool) -> Result<bool, Diagnostic> {
        Ok(self.get(key, "true or false", Value::flag)?.unwrap_or(default))
    }

    pub fn vector(&self, key: &str, default: DVec2) -> Result<DVec2, Diagnostic> {
        Ok(self.get(key, "a Vector2", Value::vector)?.unwrap_or(default))
    }

    pub fn vectors(&self, key: &str) -> Result<Vec<DVec2>, Diagnostic> {
        Ok(self.get(key, "an array of Vector2", Value::vectors)?.unwrap_or_default())
    }
}

/// A `Transform2D`.
pub(super) fn matrix(value: Value<'_>) -> Option<DAffine2> {
    value.numbers().map(|numbers| DAffine2::from_cols_array(&numbers))
}
