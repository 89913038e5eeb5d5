//! A scene's nodes, with every instanced scene unpacked.

use std::collections::HashMap;
use std::rc::Rc;

use super::object::{File, Object};
use super::project::Project;
use crate::diagnostic::{Complaint, Diagnostic, quoted};
use crate::import::level::{MAX_DEPTH, MAX_VISITS, too_deep, too_many};

#[derive(Default)]
pub(super) struct Node {
    pub name: String,
    /// It comes earlier in the list.
    pub parent: Option<usize>,
    pub object: Object,
    /// Why it, or the scene that it is an instance of, is unknown.
    pub missing: Option<String>,
    depth: usize,
    children: HashMap<String, usize>,
}

struct Unpacker<'a, 'b> {
    project: &'a mut Project<'b>,
    nodes: Vec<Node>,
    /// The scenes that are being unpacked, outermost first.
    open: Vec<Rc<File>>,
    visits: usize,
}

/// The root is the first.
pub(super) fn nodes(scene: &Rc<File>, project: &mut Project<'_>) -> Result<Vec<Node>, Diagnostic> {
    let mut unpacker = Unpacker { project, nodes: vec![Node::default()], open: Vec::new(), visits: 0 };
    unpacker.unpack(scene, 0)?;
    Ok(unpacker.nodes)
}

impl Unpacker<'_, '_> {
    /// Makes the node `root` an instance of `scene`.
    fn unpack(&mut self, scene: &Rc<File>, root: usize) -> Result<(), Diagnostic> {
        self.open.push(scene.clone());
        for (index, section) in scene.sections.iter().enumerate().filter(|(_, section)| section.tag == "node") {
            let here = |complaint| scene.source.error_at(complaint, section.span.clone());
            let name = section.attribute("name").unwrap_or_default();
            let node = match section.attribute("parent") {
                Some(path) => {
                    let steps = path.split('/').filter(|&step| step != ".").chain([name.as_str()]);
                    steps.fold(root, |parent, step| self.child(parent, step))
                }
                None => root,
            };
            if self.nodes[node].name.is_empty() {
                self.nodes[node].name = name;
            }
            self.visits += 1;
            if self.visits.max(self.nodes.len()) > MAX_VISITS {
                return Err(here(too_many(MAX_VISITS, "nodes, counting every instance")));
            }
            if self.open.len().max(self.nodes[node].depth) > MAX_DEPTH {
                return Err(here(too_deep()));
            }
            if let Some(reference) = section.attributes.get("instance") {
                match self.project.external(scene, reference)? {
                    Ok(inner) => {
                        self.refuse_cycle(&inner).map_err(here)?;
                        self.unpack(&inner, node)?;
                    }
                    Err(why) => self.nodes[node].missing = Some(why),
                }
            } else if let Some(path) = section.attribute("instance_placeholder") {
                self.nodes[node].missing =
                    Some(format!("it is a placeholder for {}, which a script loads", quoted(&path)));
            }
            let object = &mut self.nodes[node].object;
            object.sections.push((scene.clone(), index));
            if let Some(class) = section.attribute("type") {
                object.class = class;
            }
        }
        self.open.pop();
        Ok(())
    }

    /// A node's child, which is made if it is new. Those of a missing scene are known only by name.
    fn child(&mut self, parent: usize, name: &str) -> usize {
        let (new, depth) = (self.nodes.len(), self.nodes[parent].depth + 1);
        let child = *self.nodes[parent].children.entry(name.into()).or_insert(new);
        if child == new {
            self.nodes.push(Node { name: name.into(), parent: Some(parent), depth, ..Node::default() });
        }
        child
    }

    fn refuse_cycle(&self, inner: &Rc<File>) -> Result<(), Complaint> {
        let Some(start) = self.open.iter().position(|open| Rc::ptr_eq(open, inner)) else { return Ok(()) };
        let names = self.open[start..].iter().chain([inner]).map(|file| file.source.path.display().to_string());
        let problem = format!("the scenes instance one another in a cycle: {}", names.collect::<Vec<_>>().join(" > "));
        Err(Complaint::new(problem, "remove one of these instances"))
    }
}
