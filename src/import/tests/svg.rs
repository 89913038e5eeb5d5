use super::*;
use crate::geometry::nearest_on_segment;

pub(super) const SHAPES: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" width="400" height="300">
  <style>.wire { fill: none; stroke: black; stroke-width: 4 }</style>
  <rect id="floor" x="10" y="20" width="100" height="40"/>
  <circle id="ring" class="wire" cx="200" cy="100" r="30"/>
  <rect id="pill" x="20" y="100" width="60" height="20" rx="10"/>
  <line x1="0" y1="0" x2="30" y2="40" stroke="red" stroke-width="2"/>
  <polyline points="0,200 10,210 20,200"/>
  <polygon points="100,200 140,200 100,230"/>
  <path id="steps" class="wire" d="m 300,200 h 10 v 10 l 10,0 M 300,250 H 320 V 270 z"/>
  <path id="ball" d="M 340 50 a 10 10 0 0 0 20 0 a 10 10 0 0 0 -20 0"/>
</svg>"##;

fn page(body: &str) -> String {
    format!("<svg xmlns='http://www.w3.org/2000/svg' width='400' height='300'>\n{body}</svg>")
}

#[track_caller]
fn drawn(body: &str) -> Imported {
    imported(&[("a.svg", &page(body))])
}

#[test]
fn each_basic_shape_becomes_its_reflector() {
    let level = imported(&[("a.svg", SHAPES)]);
    let expected = [
        "floor: box 60,40 100x40 at 0",
        "ring: circle 200,100 r 30 thick 4",
        "pill: wall 30,110 70,110 thick 20",
        "line-1: wall 0,0 30,40 thick 2",
        "polyline-1: chain 0,200 10,210 20,200",
        "polygon-1: polygon 100,200 140,200 100,230",
        "steps: chain 300,200 310,200 310,210 320,210 thick 4",
        "steps-2: loop 300,250 320,250 320,270 thick 4",
        "ball: circle 350,50 r 10",
    ];
    assert_eq!(level.outlines(), expected);
    level.assert_notes(&[]);
}

#[test]
fn transforms_nest_and_keep_circles_and_boxes_where_they_can() {
    let level = drawn(
        "<g transform='translate(100 50)'><g transform='rotate(90) scale(2)'><circle cx='10' r='3'/></g>
        <rect transform='rotate(30)' x='-10' y='-5' width='20' height='10'/>
        <rect transform='skewX(45)' width='20' height='10'/>
        <ellipse transform='scale(1 -2)' cy='5' rx='8' ry='4'/></g>
        <rect style='transform: rotate(180deg); transform-origin: center' width='20' height='10'/>",
    );
    let expected = [
        "circle-1: circle 100,70 r 6",
        "rect-1: box 100,50 20x10 at -30",
        "rect-2: polygon 100,50 120,50 130,60 110,60",
        "ellipse-1: circle 100,40 r 8",
        "rect-3: box 390,295 20x10 at 0",
    ];
    assert_eq!(level.outlines(), expected);
}

#[test]
fn the_page_is_in_css_pixels() {
    for (attributes, size, circle) in [
        ("width='2in' height='25.4mm' viewBox='0 0 20 10'", (192.0, 96.0), "96,48 r 9.6"),
        ("viewBox='5 0 20 10'", (20.0, 10.0), "5,5 r 1"),
        ("width='100%' height='40' viewBox='0 0 20 10'", (80.0, 40.0), "40,20 r 4"),
        ("width='40' height='40' viewBox='0 0 20 10'", (40.0, 40.0), "20,20 r 2"),
        ("width='40' height='40' viewBox='0 0 20 10' preserveAspectRatio='xMinYMax'", (40.0, 40.0), "20,30 r 2"),
        ("", (4.0, 4.0), "10,5 r 1"),
    ] {
        let level = imported(&[("a.svg", &format!("<svg {attributes}><circle id='c' cx='10' cy='5' r='1'/></svg>"))]);
        assert_eq!(level.outlines(), [format!("c: circle {circle}")], "{attributes}");
        assert!(level.scene.arena.size.abs_diff_eq(size.into(), 1e-9), "{attributes}");
    }
}

#[test]
fn copies_are_placed_and_named_by_their_use() {
    let level = drawn(
        "<defs><circle id='peg' r='2'/><symbol id='s' viewBox='0 0 10 10'><rect width='10' height='5'/></symbol></defs>
        <use href='#peg' x='10' y='20' transform='scale(2)'/><use id='top' href='#peg' x='5' y='5'/>
        <use href='#s' x='100' y='100' width='40' height='40'/>",
    );
    assert_eq!(level.outlines(), ["peg: circle 20,40 r 4", "top: circle 5,5 r 2", "s: box 120,110 40x20 at 0"]);
}

#[test]
fn curves_stay_within_the_tolerance_both_ways() {
    let ellipse =
        |share: f64| DVec2::new(200.0, 150.0) + DVec2::new(150.0, 40.0) * crate::geometry::direction(360.0 * share);
    let cubic = |t: f64| DVec2::new(400.0 * t, 1200.0 * t * (1.0 - t) * (1.0 - 2.0 * t) + 150.0);
    let waves = |t: f64| DVec2::new(200.0 * t, 150.0 + 400.0 * (1.0 - 2.0 * t) * if t < 0.5 { t } else { 1.0 - t });
    let curves: [(&str, &dyn Fn(f64) -> DVec2); 5] = [
        ("<ellipse cx='200' cy='150' rx='150' ry='40'/>", &ellipse),
        ("<circle transform='translate(200 150) scale(150 40)' r='1'/>", &ellipse),
        (
            "<path transform='translate(200 150) scale(1000)' d='M.15 0A.15 .04 0 0 1-.15 0A.15 .04 0 0 1 .15 0z'/>",
            &ellipse,
        ),
        ("<path fill='none' stroke='red' d='M0 150 C 133.333333 550 266.666667 -250 400 150'/>", &cubic),
        ("<path fill='none' stroke='red' d='M0 150 q 50 100 100 0 t 100 0'/>", &waves),
    ];
    for (element, curve) in curves {
        let level = drawn(element);
        level.assert_notes(&["flattened to within 0.05 px"]);
        let mut points: Vec<_> = level.scene.reflectors[0].points().iter().map(|&point| level.pixels(point)).collect();
        assert!(points.len() < 250, "{element}");
        points.extend(points.first().copied().filter(|_| !element.contains("none")));
        let exact: Vec<_> = (0..=1000).map(|step| curve(f64::from(step) / 1000.0)).collect();
        for (one, other) in [(&points, &exact), (&exact, &points)] {
            let is_near = |point| other.windows(2).any(|edge| nearest_on_segment(point, edge[0], edge[1]).1 <= 0.05);
            assert!(one.iter().copied().all(is_near), "{element}");
        }
    }
}

#[test]
fn crossed_outlines_and_holes_become_closed_chains() {
    let level = drawn(
        "<polygon id='bow' points='0,0 10,10 10,0 0,10'/>
        <path id='frame' d='M20 0h30v30h-30z M30 10v10h10v-10z'/><path id='both' d='M60 0h30v30h-30z M70 10h10v10z'/>",
    );
    let expected = [
        "bow: loop 0,0 10,10 10,0 0,10",
        "frame: loop 20,0 50,0 50,30 20,30",
        "frame-2: loop 30,10 30,20 40,20 40,10",
        "both: polygon 60,0 90,0 90,30 60,30",
        "both-2: polygon 70,10 80,10 80,20",
    ];
    assert_eq!(level.outlines(), expected);
    level.assert_notes(&["`bow`: an outline that crosses", "`frame` and 1 more: a shape with holes"]);
}

#[test]
fn whatever_is_left_out_or_changed_is_noted() {
    let level = drawn(
        "<rect id='sky' width='100%' height='100%'/><text id='title'>Hi</text><circle id='dot' r='0'/>
        <g id='draft' style='display:none'><circle r='5'/></g><use id='lost' href='#gone'/><circle id='far' r='1e300'/>
        <circle id='cut' r='5' clip-path='url(#c)'/><svg width='5' height='5'><circle id='large' r='9'/></svg>",
    );
    assert_eq!(level.scene.reflectors.len(), 2);
    level.assert_notes(&[
        "`sky`: a first",
        "`title`: text",
        "`dot`: empty",
        "`draft`: hidden",
        "`lost`: `#gone`",
        "`far`: its",
        "`cut`, `large`: clips",
    ]);
}

#[test]
fn only_what_is_painted_is_solid() {
    for paint in [
        "fill='none'",
        "opacity='0'",
        "style='fill-opacity: 0%'",
        "fill='transparent' stroke='red' stroke-width='0'",
        "fill='#1230' stroke='red' stroke-opacity='0'",
        "fill='rgb(0 0 0 / 0)' stroke='hsla(0, 0%, 0%, 0)'",
        "fill='currentColor' color='transparent'",
    ] {
        let level = drawn(&format!(
            "<circle id='peg' r='1'/><g {paint}><circle id='a' r='5'/><circle id='b' class='reflector' r='5'/></g>"
        ));
        assert_eq!(Vec::from_iter(level.scene.reflectors.iter().map(|it| &it.name)), ["peg", "b"], "{paint}");
        level.assert_notes(&["left out `a`: it is not painted"]);
    }
    let ring = drawn("<circle id='a' r='5' fill='rgba(0,0,0,0)' stroke='#000' stroke-width='2' opacity='0.1'/>");
    assert_eq!(ring.outlines(), ["a: circle 0,0 r 5 thick 2"]);
}

#[test]
fn a_rule_is_found_by_whatever_its_selector_names_and_the_most_specific_wins() {
    for selector in ["#c", ".b", ".a.b", "g.outer circle", "#g > .a", ".before + circle", "[data-x='1 2']", "[r='5']"] {
        let level = drawn(&format!(
            "<style>/* }} */ @media print {{ * {{ display: none }} }} a {{ font: '}}' }} {selector} {{ stroke-width: 3 }}</style><style>circle {{ fill: none; stroke: red; stroke-width: 1 }}</style>
            <g id='g' class='outer'><g class='before'/><circle id='c' class='a b' data-x='1 2' r='5'/></g><circle id='d' r='4'/>"
        ));
        assert_eq!(level.outlines(), ["c: circle 0,0 r 5 thick 3", "d: circle 0,0 r 4 thick 1"], "{selector}");
    }
}

#[test]
fn copies_of_long_properties_are_refused_before_they_fill_the_memory() {
    let copies = |depth: u32| format!("<g id='a{depth}'>{}</g>", format!("<use href='#a{}'/>", depth - 1).repeat(10));
    let (long, groups) = ("x".repeat(100_000), (1..=4).map(copies).collect::<String>());
    let body = format!("<defs><circle id='a0' r='1' data-note='{long}'/>{groups}</defs><use href='#a4'/>");
    assert!(refusal(&[("a.svg", &page(&body))]).contains("64 MB of names, classes and properties"));
}

#[test]
fn faults_cycles_and_limits_are_refused_with_their_line() {
    for (body, message) in [
        ("<circle r='1,5'/>", "a.svg:2: `r` cannot be `1,5`"),
        ("<path d='M 0 0 L 5'/>", "a.svg:2: this path's data is broken"),
        ("<path d='M 0 0 C 1e30 0 0 1e30 5 5'/>", "a.svg:2: this path reaches past the limit"),
        ("<g></rect>", "a.svg:2: this is not well-formed XML"),
        ("<g id='a'>\n<use href='#a'/></g>", "a.svg:3: `#a` uses itself, in a cycle"),
        (&"<g a='/>'>".repeat(100_000), "a.svg:2: this is nested deeper than the limit of 100"),
        ("<text>Hi</text>", "nothing to import; left out `text-1`"),
    ] {
        let refusal = refusal(&[("a.svg", &page(body))]);
        assert!(refusal.contains(message), "{refusal}");
    }
}
