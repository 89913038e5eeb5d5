//! `carom render`.

use std::fs::File;

use crate::{Folder, HEAD_ON};

/// A picture's width, and its pixels.
struct Picture(usize, Vec<[u8; 3]>);

impl Picture {
    fn png(folder: &Folder, name: &str) -> Self {
        let mut reader = png::Decoder::new(File::open(folder.path(name)).unwrap()).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size()];
        Self(reader.next_frame(&mut bytes).unwrap().width as usize, bytes.as_chunks().0.to_vec())
    }

    /// Where the middle of the brightest amber is, along the x axis of a 32 by 18 arena that fills 95% of the width.
    fn missile_x(&self) -> f64 {
        let amber =
            self.1.iter().enumerate().filter(|(_, [red, green, blue])| *red > 245 && *green > 195 && *blue < 200);
        let columns: Vec<f64> = amber.map(|(index, _)| (index % self.0) as f64 + 0.5).collect();
        (columns.iter().sum::<f64>() / columns.len() as f64 / self.0 as f64 - 0.5) * 32.0 / 0.95
    }
}

fn head_on() -> Folder {
    let folder = Folder::new();
    folder.write("a.toml", HEAD_ON);
    folder
}

#[test]
fn a_png_has_the_missile_where_it_ends_at_any_size() {
    let folder = head_on();
    for width in [1280, 2560] {
        folder.carom(&format!("render a.toml --ticks 30 --size {width}x{} -o a.PNG", width * 9 / 16)).ok();
        let picture = Picture::png(&folder, "a.PNG");
        assert_eq!((picture.0, picture.1.len()), (width, width * width * 9 / 16));
        assert!((picture.missile_x() + 2.5).abs() < 0.03, "{}", picture.missile_x());
    }
}

#[test]
fn a_replay_is_drawn_under_its_own_model_and_to_its_own_end() {
    let folder = head_on();
    folder.carom("record a.toml --model swept --ticks 70 -o a.replay").ok();
    folder.carom("render a.replay -o replay.svg").ok();
    folder.carom("render a.toml --model swept --ticks 70 -o scene.svg").ok();
    assert_eq!(folder.read("replay.svg"), folder.read("scene.svg"));
}

#[test]
fn a_gif_runs_in_real_time_and_ends_on_the_last_tick() {
    let folder = head_on();
    folder.carom("render a.toml --ticks 24 --pace 0.5 -o a.gif").ok();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let (mut shown, mut hundredths) = (Picture(640, vec![[0; 3]; 640 * 360]), 0);
    for frame in options.read_info(File::open(folder.path("a.gif")).unwrap()).unwrap() {
        let frame = frame.unwrap();
        hundredths += frame.delay;
        for (pixel, &[red, green, blue, alpha]) in shown.1.iter_mut().zip(frame.buffer.as_chunks().0) {
            if alpha > 0 {
                *pixel = [red, green, blue];
            }
        }
    }
    assert_eq!(hundredths, 80);
    assert!((shown.missile_x() + 3.0).abs() < 0.06, "{}", shown.missile_x());
}

#[test]
fn an_svg_tells_overlaid_models_apart_and_keeps_names_as_text() {
    let folder = Folder::new();
    folder.write("a.toml", HEAD_ON.replace("radius = 1", "radius = 1\nlayers = ['<script>', 'default']"));
    folder.carom("render a.toml --model trigger,swept,rapier --ticks 90 -o a.svg").ok();
    let svg = folder.read("a.svg");
    for wanted in [">trigger<", ">swept<", ">rapier<", r#"dasharray="8 6""#, r#"dasharray="2 5""#, "&lt;script&gt;"] {
        assert!(svg.contains(wanted), "{wanted}");
    }
    assert!(!svg.contains("<script") && !svg.contains("NaN"));
}

#[test]
fn scenes_of_extreme_sizes_are_drawn() {
    let folder = Folder::new();
    let shapes = "reflector = [{ center = [1e9, 0], radius = 1e9, layers = [] }, { center = [0, 0], radius = 1e-9 },
        { shape = 'wall', from = [0, 0], to = [0, 0] }]
        zone = [{ center = [0, 0], size = [1e-9, 1e9], tolerance = 1e18, effect = 'absorb' }]
        missile = [{ position = [0, 0], velocity = [1e7, 1], radius = 1e-9 }]";
    for size in ["[1e-6, 1e-6]", "[1e9, 1e-3]", "[1e9, 1e9]"] {
        folder.write("a.toml", format!("{shapes}\narena = {{ size = {size}, edges = 'open' }}"));
        folder.carom("render a.toml --ticks 3 --heat --exposure --wireframe --size 16x200 -o a.png").ok();
        assert_eq!(Picture::png(&folder, "a.png").1.len(), 3200);
        folder.carom("render a.toml --ticks 0 -o a.svg").ok();
        assert!(!folder.read("a.svg").contains("\"NaN"));
    }
}

#[test]
fn what_cannot_be_drawn_is_refused_with_a_remedy_and_leaves_no_file() {
    let folder = head_on();
    for (arguments, remedy) in [
        ("-o a.jpg", ".png, .svg or .gif"),
        ("--size 100000x100000 -o a.png", "from 16 to 8192"),
        ("--ticks 10000000 -o a.gif", "lower --ticks"),
    ] {
        assert!(folder.carom(&format!("render a.toml {arguments}")).failed(2).contains(remedy), "{arguments}");
    }
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);
}
