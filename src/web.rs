//! The program in a browser, which has a page's address in place of a command line.

use std::process::ExitCode;

use sapp_jsutils::JsObject;
use serde_json::json;

use crate::app::{self, Route, platform};
use crate::link::Link;
use crate::replay::{Replay, Tolerance};
use crate::workbench::Source;

/// Runs the program.
pub fn main() -> ExitCode {
    let route = Link::parse(&platform::page_address()).as_ref().and_then(route).transpose();
    let route = route.inspect_err(|error| platform::alert(&error.to_string())).ok().flatten();
    app::open(route.unwrap_or_else(Route::home)).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// Where a link leads, if anywhere. A tab that is reloaded at a scene's link goes back to where it was instead.
fn route(link: &Link) -> Option<Result<Route, crate::Diagnostic>> {
    let sandbox = |source| Route::Sandbox(Box::new(Source::Resume(Box::new(source)).into()));
    Route::from_link(link).or_else(|| Some(Source::from_link(link)?.map(sandbox)))
}

/// The page's `carom.verify`: takes a replay's text, runs it again, and answers in JSON as `carom verify` does.
#[expect(unsafe_code, reason = "the page calls it by name")]
#[unsafe(no_mangle)]
extern "C" fn carom_verify(replay: JsObject) -> JsObject {
    let mut text = String::new();
    replay.to_string(&mut text);
    let answer = verify(&text).unwrap_or_else(|error| json!({ "ok": false, "error": error.to_string() }));
    JsObject::string(&answer.to_string())
}

fn verify(text: &str) -> Result<serde_json::Value, Box<dyn std::error::Error>> {
    let replay = Replay::from_text(text, "replay")?;
    Ok(match replay.verify(&replay.play, Tolerance::Exact)? {
        None => json!({ "ok": true, "tick": null, "missile": null }),
        Some(difference) => json!({ "ok": false, "tick": difference.tick, "missile": difference.missile }),
    })
}
