use super::*;

/// A right triangle in the top left of a tile of 20 by 10.
const WEDGE: &str = "<tile id='0'><objectgroup><object><polygon points='0,0 8,0 0,4'/></object></objectgroup></tile>";

pub(super) const TEMPLATED: Files<'_> = &[
    (
        "maps/a.tmx",
        "<map orientation='orthogonal' width='10' height='10' tilewidth='20' tileheight='10'>
          <tileset firstgid='5' source='../sets/t.tsx'/>
          <layer name='ground' width='2' height='1'><data encoding='csv'>0,5</data></layer>
          <objectgroup name='things'>
            <object id='1' template='../sets/peg.tx' x='50' y='50'/>
            <object id='2' template='../sets/peg.tx' name='big' x='80' y='50' width='10' height='10'>
              <properties><property name='hits' type='int' value='1'/></properties>
            </object>
            <object id='3' template='../sets/crate.tj' x='100' y='40'/>
          </objectgroup>
        </map>",
    ),
    (
        "sets/t.tsx",
        "<tileset tilewidth='20' tileheight='10'><tile id='0'><objectgroup><object template='peg.tx' x='2' y='2'/>
          </objectgroup></tile></tileset>",
    ),
    (
        "sets/peg.tx",
        "<template><object name='peg' width='4' height='4'><ellipse/>
          <properties><property name='hits' value='4'/></properties></object></template>",
    ),
    (
        "sets/crate.tj",
        r#"{"tileset": {"firstgid": 1, "source": "t.tsx"}, "object": {"name": "crate", "gid": 1, "width": 40, "height": 20}}"#,
    ),
];

pub(super) const JSON: &str = r#"{"orientation": "orthogonal", "width": 10, "height": 10, "tilewidth": 20, "tileheight": 20,
  "layers": [{"type": "group", "name": "all", "offsetx": 10, "layers": [{"type": "objectgroup", "offsety": 5, "objects": [
    {"id": 1, "name": "plank", "x": 50, "y": 20, "width": 40, "height": 10, "rotation": 90,
     "properties": [{"name": "velocity", "type": "class", "value": {"x": 3, "y": 4}}]},
    {"id": 2, "type": "peg", "x": 0, "y": 0, "width": 8, "height": 8, "ellipse": true, "visible": false},
    {"id": 3, "x": 100, "y": 100, "width": 10, "height": 30, "capsule": true},
    {"id": 4, "x": 20, "y": 100, "rotation": 180, "polyline": [{"x": 0, "y": 0}, {"x": 5, "y": 0}, {"x": 5, "y": 9}]},
    {"id": 5, "x": 9, "y": 9, "point": true},
    {"id": 6, "x": 30, "y": 40, "point": true, "class": "Emitter", "properties": [{"name": "angle", "value": 45}]},
    {"id": 7, "x": 9, "y": 9, "width": 5, "height": 5, "text": {"text": "Hi"}}]}]}]}"#;

const XML: &str = "<map orientation='orthogonal' width='10' height='10' tilewidth='20' tileheight='20'>
  <group name='all' offsetx='10'><objectgroup offsety='5'>
    <object id='1' name='plank' x='50' y='20' width='40' height='10' rotation='90'><properties>
      <property name='velocity' type='class'><properties><property name='x' value='3'/><property name='y' value='4'/>
      </properties></property></properties></object>
    <object id='2' type='peg' width='8' height='8' visible='0'><ellipse/></object>
    <object id='3' x='100' y='100' width='10' height='30'><capsule/></object>
    <object id='4' x='20' y='100' rotation='180'><polyline points='0,0 5,0 5,9'/></object>
    <object id='5' x='9' y='9'><point/></object>
    <object id='6' x='30' y='40' class='Emitter'><point/><properties><property name='angle' value='45'/></properties></object>
    <object id='7' x='9' y='9' width='5' height='5'><text>Hi</text></object>
  </objectgroup></group></map>";

fn map(attributes: &str, body: &str) -> String {
    let tileset = format!("<tileset firstgid='1' tilewidth='20' tileheight='10'>{WEDGE}</tileset>");
    format!("<map {attributes} width='2' height='2' tilewidth='20' tileheight='10'>{tileset}\n{body}</map>")
}

#[track_caller]
fn mapped(attributes: &str, body: &str) -> Imported {
    imported(&[("a.tmx", &map(attributes, body))])
}

fn layer(cells: &str) -> String {
    format!("<layer name='L' width='2'><data encoding='csv'>{cells}</data></layer>")
}

#[test]
fn objects_turn_about_their_corner_and_move_with_their_layers_in_either_syntax() {
    let level = imported(&[("a.tmj", JSON)]);
    let expected = [
        "plank: box 55,45 40x10 at -90",
        "peg-2: circle 14,9 r 4",
        "object-3: wall 115,110 115,130 thick 10",
        "object-4: chain 30,105 25,105 25,96",
    ];
    assert_eq!(level.outlines(), expected);
    assert_eq!(level.scene.reflectors[0].velocity, DVec2::new(3.0, 4.0));
    let emitter = &level.scene.emitters[0];
    assert_eq!((level.pixels(emitter.position), emitter.angle), (DVec2::new(40.0, 45.0), 45.0));
    level.assert_notes(&["`object-5`: a point", "`object-7`: text"]);
    assert_eq!(imported(&[("a.tmx", XML)]).scene, level.scene);
}

#[test]
fn templates_and_tilesets_are_found_beside_the_file_that_names_them() {
    let level = imported(TEMPLATED);
    let expected = [
        "ground 1,0/peg: circle 24,4 r 2",
        "peg: circle 52,52 r 2",
        "big: circle 85,55 r 5",
        "crate/peg: circle 108,28 r 4",
    ];
    assert_eq!(level.outlines(), expected);
    assert_eq!(level.scene.reflectors.iter().map(|it| it.hits.unwrap()).collect::<Vec<_>>(), [4, 4, 1, 4]);
}

#[test]
fn a_missing_file_costs_only_what_depends_on_it() {
    let level = imported(&[TEMPLATED[0], TEMPLATED[2]]);
    assert_eq!(level.scene.reflectors.len(), 2);
    level.assert_notes(&["`ground`: its tileset is missing", "`object-3`: its template is missing"]);
}

#[test]
fn a_tile_flips_within_its_image_and_is_transposed_first() {
    for (flags, points) in [
        (0b000_u32, "0,10 8,10 0,14"),
        (0b100, "20,10 12,10 20,14"),
        (0b010, "0,20 8,20 0,16"),
        (0b110, "20,20 12,20 20,16"),
        // The image is then 10 by 20, and stands on the same corner.
        (0b001, "0,0 0,8 4,0"),
        (0b101, "10,0 10,8 6,0"),
        (0b011, "0,20 0,12 4,20"),
    ] {
        let level = mapped("", &layer(&format!("0,0,{},0", flags << 29 | 1)));
        assert_eq!(level.outlines(), [format!("L 0,1: polygon {points}")]);
    }
}

#[test]
fn every_encoding_gives_the_same_tiles() {
    let expected = mapped("", &layer("0,1,\n2147483649,0")).scene;
    assert_eq!(expected.reflectors.len(), 2);
    for data in [
        "><tile/><tile gid='1'/><tile gid='2147483649'/><tile/>",
        "encoding='base64'>\n AAAAAAEAAAABAACAAAAAAA==\n",
        "encoding='base64' compression='zlib'>eJxjYGBgYITgBiDFAAACpACD",
        "encoding='base64' compression='gzip'>H4sIAAAAAAACA2NgYGBghOAGIMUAADa3UgoQAAAA",
        "encoding='base64' compression='zstd'>KLUv/SAQgQAAAAAAAAEAAAABAACAAAAAAA==",
    ] {
        assert_eq!(mapped("", &format!("<layer name='L' width='2'><data {data}</data></layer>")).scene, expected);
    }
}

#[test]
fn an_infinite_map_is_as_large_as_its_tiles() {
    let chunks = "<chunk x='-4' y='-2' width='2'>0,1</chunk><chunk x='0' y='2' width='1'>1</chunk>";
    let level = mapped("infinite='1'", &layer(chunks));
    assert_eq!(level.outlines(), ["L -3,-2: polygon -60,-20 -52,-20 -60,-16", "L 0,2: polygon 0,20 8,20 0,24"]);
    assert_eq!(level.scene.arena.size, DVec2::new(80.0, 50.0));
}

#[test]
fn each_orientation_places_its_cells() {
    for (attributes, corner, size) in [
        ("orientation='isometric'", "10,10", (40.0, 20.0)),
        ("orientation='staggered' staggeraxis='y' staggerindex='odd'", "30,5", (50.0, 15.0)),
        ("orientation='hexagonal' hexsidelength='10' staggeraxis='x' staggerindex='even'", "15,10", (35.0, 25.0)),
    ] {
        let level = mapped(attributes, &layer("0,0,0,1"));
        assert!(level.outlines()[0].starts_with(&format!("L 1,1: polygon {corner} ")), "{:?}", level.outlines());
        assert_eq!(level.scene.arena.size, size.into());
    }
    let floor = mapped("orientation='isometric'", "<objectgroup><object id='1' width='20' height='20'/></objectgroup>");
    assert_eq!(floor.outlines(), ["object-1: polygon 20,0 40,10 20,20 0,10"]);
}

#[test]
fn a_tile_object_stands_on_its_corner_and_is_a_box_only_if_asked() {
    let level = mapped(
        "",
        "<objectgroup><object id='1' gid='1' x='10' y='10' width='40' height='10' rotation='90'/>
        <object id='2' gid='2' x='0' y='20'/><object id='3' gid='2' type='reflector' x='0' y='20'/></objectgroup>",
    );
    assert_eq!(level.outlines(), ["object-1: polygon 20,10 20,26 16,10", "reflector-3: box 10,15 20x10 at 0"]);
    level.assert_notes(&["left out `object-2`: its tile has no collision shape", "approximated `reflector-3`"]);
}

#[test]
fn a_tile_with_no_shape_is_its_cell_if_it_is_asked_for() {
    let classed = map("", &layer("2,3,0,4"))
        .replace("</tileset>", "<tile id='1' type='reflector'/><tile id='3' type='tree'/></tileset>");
    let level = imported(&[("a.tmx", &classed)]);
    assert_eq!(level.outlines(), ["L 0,0: box 10,5 20x10 at 0"]);
    level.assert_notes(&["`L`: a tile with a class or properties has no collision shape"]);
    let options = Options { reflectors: vec!["l".into()], ..Options::default() };
    assert_eq!(imported_with(&[("a.tmx", &classed)], &options).scene.reflectors.len(), 3);
    let diamond = mapped("orientation='isometric'", &layer("2,0,0,0").replace("name=", "class='reflector' name="));
    assert_eq!(diamond.outlines(), ["L 0,0: polygon 30,5 20,10 10,5 20,0"]);
}

#[test]
fn a_whole_number_may_have_a_point() {
    let plain = r#"{"orientation": "orthogonal", "width": 2N, "height": 1N, "tilewidth": 40N, "tileheight": 40N,
        "tilesets": [{"firstgid": 1N, "tilewidth": 40N, "tileheight": 40N, "tiles": [{"id": 0N, "type": "reflector"}]}],
        "layers": [{"width": 2N, "data": [0N, 1N]}, {"objects": [{"id": 7N, "gid": 1N, "width": 5, "height": 5}]}]}"#;
    let [whole, pointed] = ["", ".0"].map(|point| imported(&[("a.tmj", &plain.replace('N', point))]).outlines());
    assert!(whole.len() == 2 && whole == pointed, "{whole:?}");
    assert!(refusal(&[("a.tmj", &plain.replace('N', ".5"))]).contains("2.5 is not a whole number"));
}

#[test]
fn faults_are_refused_with_their_place() {
    let object = "<objectgroup><object template='t.tx'/></objectgroup>";
    for (attributes, body, message) in [
        ("", "<objectgroup><object x='1,5'/></objectgroup>", "a.tmx:2: `x` cannot be `1,5`"),
        ("", &layer("1,1,1"), "in the layer `L`, 3 tiles do not make rows of 2"),
        ("", "<layer><data encoding='base64' compression='zlib'>AAAA</data></layer>", "cannot be decoded"),
        ("orientation='round'", "", "the orientation `round`"),
        ("", object, "t.tx: this template's object has a template of its own"),
    ] {
        let refusal =
            refusal(&[("a.tmx", &map(attributes, body)), ("t.tx", "<template><object template='t.tx'/></template>")]);
        assert!(refusal.contains(message), "{refusal}");
    }
    assert!(refusal(&[("a.tmx", "\n")]).starts_with("a.tmx: it is empty"));
    assert!(refusal(&[("a.tmj", "{\n\"width\": \"wide\"}")]).starts_with("a.tmj:2: this is not Tiled's JSON"));
}
