//! The product's look. Everything is drawn on a [`Canvas`], which feeds the window, SVG, PNG and GIF alike.

mod ball;
mod breakage;
mod camera;
mod canvas;
mod counter;
pub(crate) mod evidence;
mod exposure;
mod floor;
mod image;
pub(crate) mod level;
mod mark;
mod missiles;
pub(crate) mod palette;
mod pen;
mod reflector;
pub(crate) mod scenery;
mod stage;
mod stamp;
mod stroke;
mod tessellate;
mod trail;
mod triangles;
pub(crate) mod wireframe;
mod zone;

pub(crate) use camera::Camera;
pub(crate) use canvas::{Canvas, sides_for};
pub(crate) use floor::{FloorGrid, heat_color};
pub(crate) use image::Image;
pub(crate) use mark::{Align, Dot, Knot, Label, Mark};
pub(crate) use missiles::{Trails, moment};
pub(crate) use pen::{Dash, Pen};
pub(crate) use stage::{Look, Stage};
pub(crate) use tessellate::Batch;
pub(crate) use triangles::{Corner, Triangles};

pub(crate) use crate::geometry::Aabb;
pub(crate) use crate::mesh::Color;
