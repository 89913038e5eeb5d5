//! A private X display, an empty folder, and the program running in both.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

/// The size that the window opens at.
pub const SIZE: [i32; 2] = [1280, 720];
const TOOLS: [&str; 3] = ["Xvfb", "xdotool", "import"];
/// While this file is there, the program does not greet a newcomer.
const WELCOMED: &str = "data/welcomed";
/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(90);
/// Mesa adds a line to this file for each frame.
const FRAMES: &str = "frames/frametime_(ms)";
/// The frame under way, the one that takes an input in, and two for the panels to settle.
const FRAMES_AN_INPUT: usize = 4;
/// A person leaves at least this long between two inputs.
const PAUSE: Duration = Duration::from_millis(200);

/// Software rendering takes a whole core for each window.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

/// A process that ends with its handle.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub struct Desktop {
    program: Option<Process>,
    _server: Process,
    pub display: String,
    /// The display's size, which the window fills.
    size: [i32; 2],
    folder: tempfile::TempDir,
    _turn: MutexGuard<'static, ()>,
}

impl Desktop {
    /// `None`, with a note, where a tool is missing.
    pub fn start() -> Option<Self> {
        Self::sized(SIZE)
    }

    /// The same at another size, such as a phone's.
    pub fn sized(size: [i32; 2]) -> Option<Self> {
        let path = env::var_os("PATH").unwrap_or_default();
        if let Some(tool) = TOOLS.iter().find(|tool| !env::split_paths(&path).any(|folder| folder.join(tool).is_file()))
        {
            let test = thread::current();
            let test = test.name().unwrap_or("a test");
            left_out(&format!("{test}: no `{tool}` (install xvfb, xdotool and imagemagick)"));
            return None;
        }
        let turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        let screen = format!("{}x{}x24", size[0], size[1]);
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-screen", "0", &screen, "-nolisten", "tcp", "-noreset", "-r"]);
        let mut server = Process(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().expect("Xvfb did not start").unwrap();
        let (display, folder) = (format!(":{number}"), tempfile::tempdir().unwrap());
        let desktop = Self { program: None, _server: server, display, size, folder, _turn: turn };
        ["data", "frames"].into_iter().for_each(|name| fs::create_dir(desktop.path(name)).unwrap());
        desktop.write(WELCOMED, "");
        Some(desktop)
    }

    /// Has the next launch be a first run.
    pub fn forget_welcome(&self) {
        fs::remove_file(self.path(WELCOMED)).unwrap();
    }

    /// A file in the program's working folder. Its data folder is `data`.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// The text of a file, once the program has written it.
    pub fn read(&self, name: &str) -> String {
        self.wait_for(name, || fs::read_to_string(self.path(name)).ok())
    }

    /// Runs a command that needs no window, and returns its output. It must succeed.
    pub fn carom(&self, arguments: &str) -> String {
        String::from_utf8(succeed(&mut self.command(env!("CARGO_BIN_EXE_carom"), arguments))).unwrap()
    }

    /// Opens the window, killing any earlier one, and waits until it is drawing.
    pub fn launch(&mut self, arguments: &str) {
        self.program = None;
        let mut command = self.command(env!("CARGO_BIN_EXE_carom"), arguments);
        // With no portal and no zenity, the program asks for a file's name in its own window.
        command.env("DBUS_SESSION_BUS_ADDRESS", "disabled:").env("PATH", self.path("bin"));
        command.env("GALLIUM_HUD", "frametime").env("GALLIUM_HUD_PERIOD", "0").env("GALLIUM_HUD_VISIBLE", "false");
        command.env("GALLIUM_HUD_DUMP_DIR", self.path("frames"));
        self.program = Some(Process(command.spawn().unwrap()));
        let [width, height] = self.size;
        self.wait_for("the first frame", || (self.screenshot().at([width / 2, height / 2]) != [0; 3]).then_some(()));
        self.xdotool(&format!("search --name ^carom$ windowmove 0 0 windowsize {width} {height} windowfocus"));
    }

    /// Gives the system a file dialog, in which the user picks `name`, or cancels if there is none.
    pub fn answer_dialogs(&self, name: Option<&str>) {
        let answer = name.map_or("exit 1".into(), |name| format!("echo '{}'", self.path(name).display()));
        fs::create_dir_all(self.path("bin")).unwrap();
        self.write("bin/zenity", &format!("#!/bin/sh\n{answer}\n"));
        fs::set_permissions(self.path("bin/zenity"), fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Switches the keyboard to an XKB layout, such as `de`.
    pub fn set_layout(&self, layout: &str) {
        succeed(&mut self.command("setxkbmap", layout));
    }

    pub fn point(&self, [x, y]: [i32; 2]) {
        self.xdotool(&format!("mousemove {x} {y}"));
    }

    pub fn click(&self, at: [i32; 2]) {
        self.point(at);
        self.xdotool("click 1");
    }

    /// The second click comes just after the frame that took in the first.
    pub fn double_click(&self, first: [i32; 2], [x, y]: [i32; 2]) {
        self.point(first);
        self.send("click 1", 2);
        self.xdotool(&format!("mousemove {x} {y} click 1"));
    }

    pub fn drag(&self, from: [i32; 2], [x, y]: [i32; 2]) {
        self.point(from);
        self.xdotool("mousedown 1");
        self.xdotool(&format!("mousemove {} {} mousemove {x} {y}", from[0].midpoint(x), from[1].midpoint(y)));
        self.xdotool("mouseup 1");
    }

    /// Drags in even steps, one a frame, as a hand would.
    pub fn glide(&self, from: [i32; 2], to: [i32; 2], steps: i32) {
        self.point(from);
        self.xdotool("mousedown 1");
        for step in 1..=steps {
            let [x, y] = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * step / steps);
            self.send(&format!("mousemove {x} {y}"), 1);
        }
        self.xdotool("mouseup 1");
    }

    /// Presses keys by their X names, one after another: `ctrl+s Return`.
    pub fn keys(&self, keys: &str) {
        keys.split(' ').for_each(|key| self.xdotool(&format!("key {key}")));
    }

    /// Types one word.
    pub fn type_text(&self, word: &str) {
        self.xdotool(&format!("type {word}"));
    }

    /// Sends any input, and lets the program take it in.
    pub fn xdotool(&self, arguments: &str) {
        let start = Instant::now();
        self.send(arguments, FRAMES_AN_INPUT);
        thread::sleep(PAUSE.saturating_sub(start.elapsed()));
    }

    /// Waiting for frames, and not by the clock, holds on a machine of any load.
    fn send(&self, arguments: &str, frames: usize) {
        succeed(&mut self.command("xdotool", arguments));
        let drawn = || self.read(FRAMES).lines().count();
        let start = drawn();
        self.wait_for("a few frames", || (drawn() >= start + frames).then_some(()));
    }

    /// Whether the program has loaded a shared library.
    pub fn has_loaded(&self, library: &str) -> bool {
        let program = self.program.as_ref().expect("launch it first");
        fs::read_to_string(format!("/proc/{}/maps", program.0.id())).unwrap().contains(library)
    }

    pub fn screenshot(&self) -> Screenshot {
        let pixels = succeed(&mut self.command("import", "-silent -window root -depth 8 rgb:-"));
        Screenshot { pixels, size: self.size }
    }

    /// Asks until there is an answer. If none comes, it leaves a picture of the screen in Cargo's folder for tests.
    pub fn wait_for<T>(&self, what: &str, mut answer: impl FnMut() -> Option<T>) -> T {
        let start = Instant::now();
        while start.elapsed() < PATIENCE {
            if let Some(answer) = answer() {
                return answer;
            }
            self.assert_running();
            thread::sleep(Duration::from_millis(20));
        }
        let picture = concat!(env!("CARGO_TARGET_TMPDIR"), "/window.png");
        succeed(self.command("import", "-silent -window root").arg(picture));
        panic!("gave up waiting for {what}: see {picture}");
    }

    fn assert_running(&self) {
        let program = self.program.as_ref().expect("launch it first");
        let status = fs::read_to_string(format!("/proc/{}/stat", program.0.id())).unwrap();
        assert!(!status.contains(") Z "), "the program has ended");
    }

    fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(self.folder.path());
        command.env("DISPLAY", &self.display).env("CAROM_DATA_DIR", self.path("data")).env("LP_NUM_THREADS", "0");
        // No test reaches the speakers; one that wants to listen writes this file.
        command.env("ALSA_CONFIG_PATH", self.path("alsa.conf"));
        command
    }
}

/// Says that something was not tested. In CI that is a failure.
pub fn left_out(what: &str) {
    assert!(env::var_os("CI").is_none(), "left out {what}");
    // Not `eprintln!`, whose output is hidden when a test passes.
    let _ = writeln!(std::io::stderr(), "left out {what}");
}

fn succeed(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    let said = [output.stderr, output.stdout.clone()].concat();
    assert!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&said));
    output.stdout
}

/// The whole display.
pub struct Screenshot {
    pixels: Vec<u8>,
    size: [i32; 2],
}

impl Screenshot {
    pub fn at(&self, [x, y]: [i32; 2]) -> [u8; 3] {
        self.pixels.as_chunks().0[(y * self.size[0] + x) as usize]
    }

    /// Where the pixels whose colour passes a test are.
    pub fn find(&self, color: impl Fn([u8; 3]) -> bool) -> Vec<[i32; 2]> {
        let places = (0..self.size[1]).flat_map(|y| (0..self.size[0]).map(move |x| [x, y]));
        places.filter(|&place| color(self.at(place))).collect()
    }
}
