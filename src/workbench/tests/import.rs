//! Opening other tools' levels.

use std::path::Path;

use super::*;

const MAP: &str = "<map width='4' height='4' tilewidth='8' tileheight='8'><objectgroup>
  <object name='floor' width='8' height='8'/><object name='peg' template='peg.tx'/></objectgroup></map>";

#[test]
fn a_level_opens_as_a_scene_with_no_file_and_says_what_it_lacks() {
    let host = MemoryHost::default();
    host.save(Path::new("/maps/a.tmx"), MAP).unwrap();
    let mut bench = open_on(&host, Source::unsaved(three_circles()));
    bench.open_path(Path::new("/maps/a.tmx"));
    assert_eq!((names(bench.scene()).concat().as_str(), bench.path()), ("floor", None));
    let Some(Message::ImportNotes(_, notes)) = bench.take_messages().pop() else { panic!("no notes") };
    assert!(notes.concat().contains("left out `peg`") && bench.error().is_none());

    host.save(Path::new("/maps/peg.tx"), "<template><object width='2' height='2'/></template>").unwrap();
    bench.open_path(Path::new("/maps/a.tmx"));
    assert_eq!((names(bench.scene()).concat().as_str(), bench.error()), ("floorpeg", None));
}
