//! Standard output for results, and standard error for messages.

use std::io::{self, BufWriter, ErrorKind, StdoutLock, Write};

use super::CliResult;

const BUFFER_BYTES: usize = 1 << 16;

/// How a command that has no table prints its result.
#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
}

/// Buffered standard output.
pub(super) type Out = BufWriter<Pipe>;

/// Standard output, which remembers whether its reader has gone.
pub(super) struct Pipe {
    stdout: StdoutLock<'static>,
    closed: bool,
}

/// Lets `write` print a result. If the reader leaves first, as `head` does, it stops there and that is no error.
pub(super) fn print(write: impl FnOnce(&mut Out) -> CliResult<()>) -> CliResult<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, Pipe { stdout: io::stdout().lock(), closed: false });
    let written = write(&mut out).and_then(|()| Ok(out.flush()?));
    if out.get_ref().closed { Ok(()) } else { written }
}

/// Prints a result as indented JSON.
pub(super) fn print_json(result: &impl serde::Serialize) -> CliResult<()> {
    print(|out| {
        serde_json::to_writer_pretty(&mut *out, result)?;
        Ok(writeln!(out)?)
    })
}

/// Prints a line on standard error. A closed stream is no error.
pub(super) fn note(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

impl Pipe {
    fn watch<T>(&mut self, result: io::Result<T>) -> io::Result<T> {
        self.closed |= result.as_ref().is_err_and(|error| error.kind() == ErrorKind::BrokenPipe);
        result
    }
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.stdout.write(bytes);
        self.watch(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        let flushed = self.stdout.flush();
        self.watch(flushed)
    }
}
