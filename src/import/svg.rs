//! SVG drawings. What is painted is solid: a fill makes a filled shape, and a stroke alone makes a wall.

mod frame;
mod path;
mod style;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::str::FromStr;

use glam::{DAffine2, DVec2};
use roxmltree::Node;
use svgtypes::{Length, LengthUnit, NumberListParser, TransformOrigin, ViewBox};

use super::figure::{Figure, Form, Pen, TOLERANCE};
use super::level::{Caveat, Level, MAX_DEPTH, Part, Unasked, too_deep};
use super::options::Options;
use super::scope::{Property, Scope};
use super::source::Source;
use super::xml;
use crate::diagnostic::{Complaint, Diagnostic, quoted};
use crate::geometry::Aabb;
use frame::{Frame, resolve};
use style::{Declared, Paint, Sheet};

const SVG: &str = "http://www.w3.org/2000/svg";
const XLINK: &str = "http://www.w3.org/1999/xlink";
const INKSCAPE: &str = "http://www.inkscape.org/namespaces/inkscape";

/// A page smaller than this many pixels has its tolerance cut in proportion, down to that of one pixel's page.
const SMALL_PAGE: f64 = 250.0;
/// What browsers give a drawing that states no size.
const DEFAULT_VIEWPORT: DVec2 = DVec2::new(300.0, 150.0);

const NO_CLIPS: &str = "clips and masks are ignored";
const UNPAINTED: &str =
    "it is not painted; to make it solid, match it with --reflectors or give it the class `reflector`";
const BACKGROUND: &str = "a first rectangle that fills the page is taken for the background";

struct Reader<'a> {
    source: &'a Source,
    sheet: Sheet<'a>,
    /// The elements that something links to.
    ids: HashMap<&'a str, Node<'a, 'a>>,
    /// The elements that are being read, outermost first.
    open: Vec<Node<'a, 'a>>,
    /// How many elements of each kind have needed a name.
    unnamed: HashMap<&'a str, usize>,
    tolerance: f64,
    /// The first shape, if it fills the page, until there is seen to be another.
    backdrop: Option<Part>,
    level: Level,
}

/// What an element hands down.
#[derive(Clone)]
struct Context<'a> {
    frame: Frame,
    paint: Paint<'a>,
    scope: Rc<Scope>,
    /// The name of the `<use>` that this is a copy for.
    copy: Option<&'a str>,
    caveats: Vec<&'static str>,
    /// The bounds of the nearest inner viewport, in pixels.
    window: Option<Aabb>,
}

pub(super) fn read(source: Source, options: &Options) -> Result<Level, Diagnostic> {
    let source = &source;
    let document = xml::parse(source, "svg")?;
    let (root, elements) = (document.root_element(), document.descendants().rev());
    let used: HashSet<_> = document.descendants().filter_map(|node| link(node).strip_prefix('#')).collect();
    let mut reader = Reader {
        source,
        sheet: Sheet::of(&document),
        ids: elements.filter_map(|node| Some((node.attribute("id").filter(|id| used.contains(id))?, node))).collect(),
        open: vec![root],
        unnamed: HashMap::new(),
        tolerance: TOLERANCE,
        backdrop: None,
        level: Level::new(options),
    };
    let mut frame = Frame { transform: DAffine2::IDENTITY, viewport: DEFAULT_VIEWPORT };
    if let Some(size) = reader.page_size(root)? {
        reader.level.page = Aabb::of_size(size);
        reader.tolerance *= size.max_element().clamp(1.0, SMALL_PAGE) / SMALL_PAGE;
        frame = reader.viewport(root, frame, size)?;
    }
    reader.level.properties = properties(root).into();
    let paint = Paint::default().with(&reader.sheet.declared(root));
    reader.children(
        root,
        &Context { frame, paint, scope: Rc::default(), copy: None, caveats: Vec::new(), window: None },
    )?;
    if let Some(alone) = reader.backdrop {
        reader.level.add(alone, Unasked::Kept).map_err(|complaint| source.error(complaint))?;
    }
    Ok(reader.level)
}

impl<'a> Reader<'a> {
    fn children(&mut self, node: Node<'a, 'a>, context: &Context<'a>) -> Result<(), Diagnostic> {
        node.children().filter(is_svg).try_for_each(|child| self.element(child, context))
    }

    fn element(&mut self, node: Node<'a, 'a>, outer: &Context<'a>) -> Result<(), Diagnostic> {
        let source = self.source;
        let here = |complaint| xml::error_at(source, node, complaint);
        self.level.visit().map_err(here)?;
        if self.open.len() > MAX_DEPTH {
            return Err(here(too_deep()));
        }
        let (tag, is_copy) = (node.tag_name().name(), self.open.last().is_some_and(|user| user.has_tag_name("use")));
        let is_shape = matches!(tag, "rect" | "circle" | "ellipse" | "line" | "polyline" | "polygon" | "path");
        let is_picture = matches!(tag, "text" | "flowRoot" | "image" | "foreignObject");
        if !(is_shape
            || is_picture
            || matches!(tag, "g" | "a" | "switch" | "svg" | "use")
            || tag == "symbol" && is_copy)
        {
            return Ok(());
        }
        let declared = self.sheet.declared(node);
        let context = self.context(node, &declared, outer)?;
        if declared.get("display") == Some("none") || is_shape && context.paint.is_hidden() {
            return self.leave_out(node, &context, "hidden");
        }
        self.open.push(node);
        match tag {
            _ if is_shape => self.shape(node, &declared, &context)?,
            _ if is_picture => self.leave_out(node, &context, "text and images have no outline; make paths of them")?,
            "use" => self.copy(node, context)?,
            "svg" | "symbol" => self.nested(node, context)?,
            "switch" => {
                let is_plain = |child: &Node<'_, '_>| !child.has_attribute("requiredExtensions");
                let chosen = node.children().filter(is_svg).find(is_plain);
                chosen.into_iter().try_for_each(|child| self.element(child, &context))?;
            }
            _ => self.children(node, &context)?,
        }
        self.open.pop();
        Ok(())
    }

    fn context(
        &mut self,
        node: Node<'a, 'a>,
        own: &Declared<'a>,
        outer: &Context<'a>,
    ) -> Result<Context<'a>, Diagnostic> {
        let scope = Scope {
            parent: Some(outer.scope.clone()),
            name: own_name(node).unwrap_or_default().into(),
            classes: node.attribute("class").unwrap_or_default().split_whitespace().map(String::from).collect(),
            properties: properties(node),
        };
        let scope = self.level.scope(scope).map_err(|complaint| xml::error_at(self.source, node, complaint))?;
        let mut context = Context { paint: outer.paint.with(own), scope, ..outer.clone() };
        if let Some(text) = own.get("transform").filter(|_| own.has("transform")) {
            let wanted = "a list such as translate(10 20) rotate(45)";
            let transform = frame::transform(text).ok_or_else(|| self.bad_value(node, "transform", text, wanted))?;
            let origin = own.get("transform-origin").and_then(|text| TransformOrigin::from_str(text).ok());
            let origin = origin.map_or(DVec2::ZERO, |origin| {
                DVec2::new(
                    resolve(origin.x_offset, outer.frame.viewport.x),
                    resolve(origin.y_offset, outer.frame.viewport.y),
                )
            });
            let about_origin = DAffine2::from_translation(origin) * transform * DAffine2::from_translation(-origin);
            context.frame = outer.frame.then(about_origin);
            if own.get("transform-box").is_some_and(|reference| reference != "view-box") {
                context.caveats.push("`transform-box` is ignored");
            }
        }
        if own.has("clip-path") || own.has("mask") {
            context.caveats.push(NO_CLIPS);
        }
        if ["marker", "marker-start", "marker-mid", "marker-end"].iter().any(|marker| own.has(marker)) {
            context.caveats.push("markers are left off");
        }
        if node.children().any(|child| child.tag_name().name().starts_with("animate")) {
            context.caveats.push("animation is ignored");
        }
        Ok(context)
    }

    /// A `<use>`.
    fn copy(&mut self, node: Node<'a, 'a>, mut context: Context<'a>) -> Result<(), Diagnostic> {
        let link = link(node);
        let Some(&original) = link.strip_prefix('#').and_then(|id| self.ids.get(id)) else {
            return self.leave_out(node, &context, &format!("{} is not in this file", quoted(link)));
        };
        if self.open.contains(&original) {
            let problem = format!("{} uses itself, in a cycle", quoted(link));
            return Err(xml::error_at(self.source, node, Complaint::new(problem, "remove this `use`")));
        }
        context.frame = context.frame.then(DAffine2::from_translation(self.point(node, ["x", "y"], &context)?));
        if let Some(name) = own_name(node).filter(|name| !name.is_empty()) {
            context.copy = Some(name);
        }
        self.element(original, &context)
    }

    /// An inner `<svg>` or a `<symbol>`, whose size a `<use>` of it may set.
    fn nested(&mut self, node: Node<'a, 'a>, mut context: Context<'a>) -> Result<(), Diagnostic> {
        let user = self.open.iter().copied().nth_back(1).filter(|user| user.has_tag_name("use"));
        let side = |name, whole| {
            let holder = user.filter(|user| user.has_attribute(name)).unwrap_or(node);
            Ok::<_, Diagnostic>(self.length(holder, name, whole)?.unwrap_or(whole))
        };
        let size = DVec2::new(side("width", context.frame.viewport.x)?, side("height", context.frame.viewport.y)?);
        let corner = DAffine2::from_translation(self.point(node, ["x", "y"], &context)?);
        context.frame = context.frame.then(corner);
        context.window =
            Some(Pen::filling(context.frame.transform).rectangle(Aabb::of_size(size)).bounds().grown(TOLERANCE));
        context.frame = self.viewport(node, context.frame, size)?;
        self.children(node, &context)
    }

    fn shape(&mut self, node: Node<'a, 'a>, own: &Declared<'a>, context: &Context<'a>) -> Result<(), Diagnostic> {
        let (paint, frame) = (context.paint, context.frame);
        let width = match paint.stroke_width {
            _ if !paint.is_stroked() => 0.0,
            None => 1.0,
            Some(text) => {
                let length =
                    text.parse().map_err(|_| self.bad_value(node, "stroke-width", text, "a length, such as 2"));
                resolve(length?, frame.diagonal()).max(0.0)
            }
        };
        let scales = own.get("vector-effect") != Some("non-scaling-stroke");
        let width = width * if scales { frame.transform.matrix2.determinant().abs().sqrt() } else { 1.0 };
        let outliner = Pen { transform: frame.transform, tolerance: self.tolerance, stroke: Some(width) };
        let figures = self.figures(node, context, outliner)?;
        if figures.is_empty() {
            return self.leave_out(node, context, "empty, or of no size");
        }
        let name = self.name(node, context);
        // Only a stroke paints a line, but one of which nothing is said can only be meant as a wall.
        let is_painted =
            width > 0.0 || if node.has_tag_name("line") { paint.is_plain() } else { paint.has_visible_fill() };
        let unasked = if is_painted && !paint.is_transparent { Unasked::Kept } else { Unasked::Doubted(UNPAINTED) };
        for (figure, caveat) in figures {
            let is_hollow = figure.thickness > 0.0;
            let stroke = match width > 0.0 {
                true if !is_hollow => Some("a filled shape ends at its outline, without its stroke"),
                true if paint.is_dashed() => Some("a dashed stroke is made unbroken"),
                true if scales && !outliner.keeps_circles() => Some("a stretched stroke gets its mean width"),
                _ => None,
            };
            let sticks_out = context.window.filter(|&window| window.union(figure.bounds()) != window).map(|_| NO_CLIPS);
            let mut caveats: Vec<_> = context
                .caveats
                .iter()
                .copied()
                .chain(caveat)
                .chain(stroke)
                .chain(sticks_out)
                .map(Caveat::from)
                .collect();
            caveats.sort_unstable();
            caveats.dedup();
            let part = Part { caveats: caveats.into(), ..Part::new(&name, &context.scope, figure) };
            self.add(part, unasked).map_err(|complaint| xml::error_at(self.source, node, complaint))?;
        }
        Ok(())
    }

    /// The figures of a shape, each with any caveat of its own.
    fn figures(
        &self,
        node: Node<'a, 'a>,
        context: &Context<'a>,
        outliner: Pen,
    ) -> Result<Vec<(Figure, Option<&'static str>)>, Diagnostic> {
        let (paint, point) = (context.paint, |names| self.point(node, names, context));
        let pen = if paint.is_filled() { Pen { stroke: None, ..outliner } } else { outliner };
        let has_size = |area: &Aabb| area.size().min_element() > 0.0;
        let around = |radii: DVec2| Ok::<_, Diagnostic>(Aabb::centered(point(["cx", "cy"])?, 2.0 * radii));
        let figure = match node.tag_name().name() {
            "rect" => {
                let (min, radii) = (point(["x", "y"])?, self.radii(node, context)?);
                let area = Aabb { min, max: min + point(["width", "height"])? };
                Some(area).filter(has_size).map(|area| pen.rounded_rectangle(area, radii))
            }
            "circle" => {
                let radius = self.length(node, "r", context.frame.diagonal())?.unwrap_or(0.0);
                Some(around(DVec2::splat(radius))?).filter(has_size).map(|area| pen.ellipse(area))
            }
            "ellipse" => Some(around(self.radii(node, context)?)?).filter(has_size).map(|area| pen.ellipse(area)),
            "line" => Some(outliner.chain([point(["x1", "y1"])?, point(["x2", "y2"])?], false)),
            "path" => return self.path(node, paint, outliner),
            tag => Some(self.points(node)?).filter(|points| points.len() > 1).map(|points| match points.len() {
                3.. if tag == "polygon" || paint.asks_for_fill() => pen.polygon(points),
                _ => outliner.chain(points, false),
            }),
        };
        Ok(figure.into_iter().map(|figure| (figure, None)).collect())
    }

    fn path(
        &self,
        node: Node<'a, 'a>,
        paint: Paint<'a>,
        outliner: Pen,
    ) -> Result<Vec<(Figure, Option<&'static str>)>, Diagnostic> {
        let subpaths = path::subpaths(node.attribute("d").unwrap_or_default(), &outliner);
        let mut subpaths = subpaths.map_err(|complaint| xml::error_at(self.source, node, complaint))?;
        if !paint.is_filled() {
            return Ok(subpaths.iter().map(|subpath| (subpath.figure(&outliner), None)).collect());
        }
        // A fill closes an open path. But one that is stroked, with nothing said of a fill, is meant as a line.
        for subpath in &mut subpaths {
            subpath.closed = subpath.has_area() && (subpath.closed || paint.asks_for_fill() || !paint.is_stroked());
        }
        let holes = path::holes(&subpaths, paint.is_even_odd());
        let figures = subpaths.iter().zip(holes).map(|(subpath, hollow)| match subpath.closed {
            false => (subpath.figure(&outliner), None),
            true if hollow => {
                (subpath.figure(&outliner), Some("a shape with holes is hollow, with a wall on each outline"))
            }
            true => (subpath.figure(&Pen { stroke: None, ..outliner }), None),
        });
        Ok(figures.collect())
    }

    /// Its own name or that of the `<use>` that made it, or else its group's, or else its kind and a number.
    fn name(&mut self, node: Node<'a, 'a>, context: &Context<'a>) -> String {
        let named = context.scope.lineage().map(|scope| scope.name.as_str()).find(|name| !name.is_empty());
        context.copy.or(named).map(String::from).unwrap_or_else(|| {
            let count = self.unnamed.entry(node.tag_name().name()).or_default();
            *count += 1;
            format!("{}-{count}", node.tag_name().name())
        })
    }

    fn leave_out(&mut self, node: Node<'a, 'a>, context: &Context<'a>, reason: &str) -> Result<(), Diagnostic> {
        let name = self.name(node, context);
        let noted = self.leave_out_backdrop();
        let noted = noted.and_then(|()| self.level.leave_out(&name, &context.scope, reason));
        noted.map_err(|complaint| xml::error_at(self.source, node, complaint))
    }

    /// Many editors export the page's colour as a rectangle under everything else, in which nothing could move.
    fn add(&mut self, part: Part, unasked: Unasked) -> Result<(), Complaint> {
        self.leave_out_backdrop()?;
        let (page, bounds) = (self.level.page, part.figure.bounds().grown(TOLERANCE));
        let is_first = self.level.spent.shapes == 0 && matches!(unasked, Unasked::Kept);
        let is_plain = matches!(part.figure.form, Form::Box { .. }) && part.figure.thickness == 0.0;
        if is_first && is_plain && part.scope.properties.is_empty() && !page.is_empty() && bounds.union(page) == bounds
        {
            self.backdrop = Some(part);
            return Ok(());
        }
        self.level.add(part, unasked)
    }

    fn leave_out_backdrop(&mut self) -> Result<(), Complaint> {
        self.backdrop.take().map_or(Ok(()), |part| self.level.leave_out(&part.name, &part.scope, BACKGROUND))
    }
}

/// Attributes.
impl<'a> Reader<'a> {
    /// The outermost `width` and `height`. The view box stands in for one that is missing or a percentage.
    fn page_size(&self, root: Node<'a, 'a>) -> Result<Option<DVec2>, Diagnostic> {
        let side = |name| {
            let length = self.parsed::<Length>(root, name, "a length, such as 640")?;
            let absolute = length.filter(|length| length.unit != LengthUnit::Percent && length.number > 0.0);
            Ok::<_, Diagnostic>(absolute.map(|length| resolve(length, 0.0)))
        };
        Ok(match (side("width")?, side("height")?, self.view_box(root)?) {
            (Some(width), Some(height), _) => Some(DVec2::new(width, height)),
            (Some(width), None, Some(view)) => Some(DVec2::new(width, width * view.h / view.w)),
            (None, Some(height), Some(view)) => Some(DVec2::new(height * view.w / view.h, height)),
            (.., view) => view.map(|view| DVec2::new(view.w, view.h)),
        })
    }

    fn viewport(&self, node: Node<'a, 'a>, frame: Frame, size: DVec2) -> Result<Frame, Diagnostic> {
        let aspect = self.parsed(node, "preserveAspectRatio", "a value such as xMidYMid meet")?;
        Ok(frame.inside(size, self.view_box(node)?, aspect.unwrap_or_default()))
    }

    fn view_box(&self, node: Node<'a, 'a>) -> Result<Option<ViewBox>, Diagnostic> {
        self.parsed(node, "viewBox", "x, y, and a width and height above 0")
    }

    /// `rx` and `ry`, where each stands in for the other.
    fn radii(&self, node: Node<'a, 'a>, context: &Context<'a>) -> Result<DVec2, Diagnostic> {
        let whole = context.frame.viewport;
        let (x, y) = (self.length(node, "rx", whole.x)?, self.length(node, "ry", whole.y)?);
        Ok(DVec2::new(x.or(y).unwrap_or(0.0), y.or(x).unwrap_or(0.0)))
    }

    fn point(&self, node: Node<'a, 'a>, [x, y]: [&str; 2], context: &Context<'a>) -> Result<DVec2, Diagnostic> {
        let whole = context.frame.viewport;
        Ok(DVec2::new(self.length(node, x, whole.x)?.unwrap_or(0.0), self.length(node, y, whole.y)?.unwrap_or(0.0)))
    }

    fn points(&self, node: Node<'a, 'a>) -> Result<Vec<DVec2>, Diagnostic> {
        let numbers: Result<Vec<_>, _> =
            NumberListParser::from(node.attribute("points").unwrap_or("").trim()).collect();
        let numbers = numbers.ok().filter(|numbers| numbers.len() % 2 == 0);
        let numbers =
            numbers.ok_or_else(|| xml::bad_attribute(self.source, node, "points", "pairs, such as 0,0 10,5"))?;
        Ok(numbers.chunks(2).map(DVec2::from_slice).collect())
    }

    fn length(&self, node: Node<'a, 'a>, name: &str, whole: f64) -> Result<Option<f64>, Diagnostic> {
        Ok(self.parsed(node, name, "a length, such as 12.5 or 3mm")?.map(|length| resolve(length, whole)))
    }

    fn parsed<T: FromStr>(&self, node: Node<'a, 'a>, name: &str, wanted: &str) -> Result<Option<T>, Diagnostic> {
        let text = node.attribute(name).map(str::trim).filter(|&text| !matches!(text, "" | "auto"));
        text.map(|text| text.parse().map_err(|_| xml::bad_attribute(self.source, node, name, wanted))).transpose()
    }

    /// An error in a property, which may have come from a style or from a group.
    fn bad_value(&self, node: Node<'a, 'a>, name: &str, value: &str, wanted: &str) -> Diagnostic {
        let complaint = Complaint::new(format!("`{name}` cannot be {}", quoted(value)), format!("write {wanted}"));
        xml::error_at(self.source, node, complaint)
    }
}

/// Whether it is an element of SVG's, and not one that an editor keeps for itself.
fn is_svg(node: &Node<'_, '_>) -> bool {
    node.is_element() && node.tag_name().namespace().is_none_or(|namespace| namespace == SVG)
}

fn own_name<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    node.attribute((INKSCAPE, "label")).or(node.attribute("data-name")).or(node.attribute("id"))
}

/// What it refers to; empty if nothing.
fn link<'a>(node: Node<'a, '_>) -> &'a str {
    node.attribute("href").or(node.attribute((XLINK, "href"))).unwrap_or_default().trim()
}

/// Its `data-` attributes.
fn properties(node: Node<'_, '_>) -> Box<[Property]> {
    let custom = node.attributes().filter_map(|attribute| {
        let name = attribute.name().strip_prefix("data-").filter(|&name| name != "name")?;
        Some(Property { name: name.into(), value: attribute.value().into() })
    });
    custom.collect()
}
