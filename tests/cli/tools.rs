//! Other programs that some tests need. `.ci/run` installs them.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::Folder;
use crate::folder::Ran;

impl Folder {
    /// A folder that holds a copy of one of the project's, such as `examples/swept`.
    pub fn copy_of(original: &str) -> Self {
        let folder = Self::new();
        folder.copy_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join(original), Path::new(""));
        folder
    }

    fn copy_in(&self, from: &Path, to: &Path) {
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            let to = to.join(entry.file_name());
            if entry.path().is_dir() {
                self.copy_in(&entry.path(), &to);
            } else {
                self.write(to.to_str().unwrap(), fs::read(entry.path()).unwrap());
            }
        }
    }

    /// Runs a line of shell here, with `carom` on the path.
    pub fn shell(&self, line: &str) -> Ran {
        let program = Path::new(env!("CARGO_BIN_EXE_carom")).parent().unwrap();
        let path = format!("{}:{}", program.display(), std::env::var("PATH").unwrap_or_default());
        Command::new("sh").args(["-c", line]).env("PATH", path).current_dir(self.path("")).output().unwrap().into()
    }
}

/// Whether the shell line `probe` succeeds. If not, the test is left out and says so, or fails in CI.
pub fn has(tool: &str, probe: &str) -> bool {
    let found = may_have(tool, probe);
    assert!(found || std::env::var_os("CI").is_none_or(|ci| ci != "true"), "{tool} is missing");
    found
}

/// The same for a tool that CI cannot install, so that the test never fails for want of it.
pub fn may_have(tool: &str, probe: &str) -> bool {
    let found = Command::new("sh").args(["-c", probe]).output().is_ok_and(|output| output.status.success());
    if !found {
        // Written directly, since the test harness hides what `eprintln!` prints.
        std::io::Write::write_all(&mut std::io::stderr(), format!("skipped: this test needs {tool}\n").as_bytes())
            .unwrap();
    }
    found
}
