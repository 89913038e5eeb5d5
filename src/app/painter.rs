//! Puts a [`Canvas`] on the screen: behind the panels through the graphics card, or inside one through egui.

use glam::DVec2;
use macroquad::miniquad as mq;
use macroquad::prelude as quad;
use macroquad::window::InternalGlContext;

use super::screen::position;
use super::style::color32;
use crate::draw::{Aabb, Align, Batch, Canvas, Color, Dot, Image, Triangles, sides_for};
use crate::mesh::ngon;

/// What one of macroquad's draw calls is set up to hold. It silently drops the rest of a larger mesh.
pub(super) const MAX_VERTICES: usize = u16::MAX as usize + 1;
pub(super) const MAX_INDICES: usize = 150_000;

/// The backend under macroquad, which egui and instanced drawing need.
#[expect(unsafe_code, reason = "macroquad has no safe way to it")]
pub(super) fn graphics() -> InternalGlContext<'static> {
    // SAFETY: the window has one thread, and no caller keeps the result across a call that draws through macroquad.
    unsafe { macroquad::window::get_internal_gl() }
}

pub(super) struct Painter {
    dots: mq::Pipeline,
    /// The N-gon's corners, then the dots.
    bindings: mq::Bindings,
    texture: Option<quad::Texture2D>,
}

impl Painter {
    /// No dot needs more: past a few sides it is the shader that rounds it.
    const MAX_DOT_SIDES: u32 = 8;

    pub fn new() -> Self {
        use mq::{BlendFactor, BlendValue, VertexAttribute, VertexFormat};
        let backend = graphics().quad_context;
        let source = mq::ShaderSource::Glsl { vertex: include_str!("dot.vert"), fragment: include_str!("dot.frag") };
        let uniforms = vec![mq::UniformDesc::new("view", mq::UniformType::Float4)];
        let meta = mq::ShaderMeta { images: Vec::new(), uniforms: mq::UniformBlockLayout { uniforms } };
        let shader = backend.new_shader(source, meta).expect("the dot shader is plain GLSL 100");
        let (opacity, remainder) =
            (BlendFactor::Value(BlendValue::SourceAlpha), BlendFactor::OneMinusValue(BlendValue::SourceAlpha));
        let dots = backend.new_pipeline(
            &[
                mq::BufferLayout::default(),
                mq::BufferLayout { step_func: mq::VertexStep::PerInstance, ..Default::default() },
            ],
            &[
                VertexAttribute::with_buffer("corner", VertexFormat::Float2, 0),
                VertexAttribute::with_buffer("dot_place", VertexFormat::Float3, 1),
                VertexAttribute::with_buffer("dot_color", VertexFormat::Byte4, 1),
            ],
            shader,
            mq::PipelineParams {
                color_blend: Some(mq::BlendState::new(mq::Equation::Add, opacity, remainder)),
                ..Default::default()
            },
        );
        let mut buffer = |kind, source| backend.new_buffer(kind, mq::BufferUsage::Stream, source);
        let sides = Self::MAX_DOT_SIDES as usize;
        let bindings = mq::Bindings {
            vertex_buffers: vec![
                buffer(mq::BufferType::VertexBuffer, mq::BufferSource::empty::<[f32; 2]>(sides + 1)),
                buffer(mq::BufferType::VertexBuffer, mq::BufferSource::empty::<Dot>(1024)),
            ],
            index_buffer: buffer(mq::BufferType::IndexBuffer, mq::BufferSource::empty::<u16>(3 * sides)),
            images: Vec::new(),
        };
        Self { dots, bindings, texture: None }
    }

    /// Paints the marks over the whole window. The labels are [`label`]'s to paint.
    pub fn paint(&mut self, canvas: &Canvas) {
        let density = mq::window::dpi_scale();
        canvas.each_batch(density.into(), |batch| match batch {
            Batch::Triangles(triangles) => paint_triangles(triangles),
            Batch::Dots(dots) => self.paint_dots(dots, density),
            Batch::Image(image, bounds) => self.paint_image(image, bounds),
        });
    }

    /// One instanced call: an N-gon that encloses the unit circle, placed once for each dot.
    fn paint_dots(&mut self, dots: &[Dot], density: f32) {
        let Some(first) = dots.first() else { return };
        let sides = (sides_for(first.radius.into()) / 2).min(Self::MAX_DOT_SIDES);
        let mesh =
            ngon(sides, 1.0 / libm::cos(std::f64::consts::PI / f64::from(sides)), 0.0, Color::WHITE, Color::WHITE);
        let corners: Vec<[f32; 2]> = mesh.vertices.iter().map(|vertex| vertex.position.as_vec2().into()).collect();
        let indices: Vec<u16> = mesh.indices.iter().map(|&index| index as u16).collect();
        let view = [quad::screen_width(), quad::screen_height(), density, 0.0];

        let mut graphics = graphics();
        graphics.flush();
        let backend = graphics.quad_context;
        let instances = &mut self.bindings.vertex_buffers[1];
        if backend.buffer_size(*instances) < size_of_val(dots) {
            backend.delete_buffer(*instances);
            let room = mq::BufferSource::empty::<Dot>(dots.len().next_power_of_two());
            *instances = backend.new_buffer(mq::BufferType::VertexBuffer, mq::BufferUsage::Stream, room);
        }
        backend.buffer_update(*instances, mq::BufferSource::slice(dots));
        backend.buffer_update(self.bindings.vertex_buffers[0], mq::BufferSource::slice(&corners));
        backend.buffer_update(self.bindings.index_buffer, mq::BufferSource::slice(&indices));
        backend.begin_default_pass(mq::PassAction::Nothing);
        backend.apply_pipeline(&self.dots);
        backend.apply_bindings(&self.bindings);
        backend.apply_uniforms(mq::UniformsSource::table(&view));
        backend.draw(0, indices.len() as i32, dots.len() as i32);
        backend.end_render_pass();
    }

    fn paint_image(&mut self, image: &Image, bounds: Aabb) {
        let (width, height) = (image.width as u16, image.height as u16);
        self.texture.take_if(|texture| texture.size() != quad::vec2(width.into(), height.into()));
        let texture = self.texture.get_or_insert_with(|| quad::Texture2D::from_rgba8(width, height, image.bytes()));
        texture.update_from_bytes(width.into(), height.into(), image.bytes());
        let (corner, size) = (bounds.min.as_vec2(), bounds.size().as_vec2());
        let placing = quad::DrawTextureParams { dest_size: Some(quad::vec2(size.x, size.y)), ..Default::default() };
        quad::draw_texture_ex(texture, corner.x, corner.y, quad::WHITE, placing);
    }
}

fn paint_triangles(triangles: &Triangles) {
    for (corners, indices) in triangles.pieces(MAX_INDICES - 3) {
        let vertices = corners.iter().map(|corner| quad::Vertex {
            position: quad::vec3(corner.at.x, corner.at.y, 0.0),
            uv: quad::Vec2::ZERO,
            color: corner.color.0,
            normal: quad::Vec4::ZERO,
        });
        quad::draw_mesh(&quad::Mesh { vertices: vertices.collect(), indices, texture: None });
    }
}

/// Paints a canvas's labels, inside its viewport.
pub(super) fn label(painter: &egui::Painter, canvas: &Canvas) {
    let Aabb { min, max } = canvas.camera().viewport;
    let painter = painter.with_clip_rect(egui::Rect::from_min_max(position(min), position(max)));
    for label in canvas.labels() {
        let anchor = match label.align {
            Align::Left => egui::Align2::LEFT_CENTER,
            Align::Center => egui::Align2::CENTER_CENTER,
        };
        // Each size of a font takes room in egui's atlas, so text that grows must not ask for a new one every frame.
        let font = egui::FontId::proportional((label.size as f32).round().clamp(1.0, 200.0));
        painter.text(position(label.at), anchor, &label.text, font, color32(label.color));
    }
}

/// Paints a small drawing inside a panel. Its camera's viewport is the [`bounds`](super::screen::bounds) of the
/// space that it is to fill.
pub(super) fn embed(ui: &egui::Ui, canvas: &Canvas) {
    embed_in(ui.painter(), canvas);
}

/// The same where there is no panel.
pub(super) fn embed_in(painter: &egui::Painter, canvas: &Canvas) {
    let mut mesh = egui::Mesh::default();
    canvas.each_batch(painter.pixels_per_point().into(), |batch| {
        if let Batch::Triangles(triangles) = batch {
            let first = mesh.vertices.len() as u32;
            mesh.indices.extend(triangles.indices.iter().map(|index| first + index));
            for corner in &triangles.corners {
                mesh.colored_vertex(position(DVec2::from(corner.at)), color32(corner.color));
            }
        }
    });
    let Aabb { min, max } = canvas.camera().viewport;
    painter.with_clip_rect(egui::Rect::from_min_max(position(min), position(max))).add(mesh);
    label(painter, canvas);
}

/// Hands a picture to egui, for as long as the handle is kept.
pub(super) fn texture(context: &egui::Context, name: &str, image: &Image) -> egui::TextureHandle {
    let pixels = egui::ColorImage::from_rgba_unmultiplied([image.width, image.height], image.bytes());
    context.load_texture(name, pixels, egui::TextureOptions::LINEAR)
}
