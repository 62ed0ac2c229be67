//! Finds the text on a slide that has the colour of the bare background behind it.

use std::ops::Range;

use super::legibility::{self, WHITE, blends_in};
use super::package::Package;
use crate::Error;
use crate::formats::xml::{Node, Xml};

/// With more shapes than this, a slide is a drawing, and its text is kept.
const MAX_SHAPES: usize = 200;

/// The text elements of such runs.
pub(super) fn blended_runs<'a>(package: &mut Package, part: &str, slide: Node<'a>) -> Result<Vec<Node<'a>>, Error> {
    let Some(shapes) = slide.first("spTree") else { return Ok(Vec::new()) };
    let is_bare_text = |shape: &Node| shape.name() == "sp" && !is_painted(*shape) && shape.first("ph").is_none();
    let fill = |run: Node<'a>| {
        run.child("rPr").filter(|all| all.child("highlight").or(all.first("ln")).is_none())?.child("solidFill")
    };
    let boxes: Vec<Node> =
        shapes.children().filter(is_bare_text).filter(|shape| shape.all("r").any(|run| fill(run).is_some())).collect();
    if boxes.is_empty() || shapes.children().count() > MAX_SHAPES {
        return Ok(Vec::new());
    }
    // The layout, the master and the theme.
    let (mut parents, mut part) = (Vec::<Xml>::new(), part.to_owned());
    for kind in ["slideLayout", "slideMaster", "theme"] {
        let Some(link) = package.relationships(&part)?.into_iter().find(|link| link.kind == kind) else { break };
        parents.extend(package.optional(&link.target)?);
        part = link.target;
    }
    let [layout, master, theme] = &parents[..] else { return Ok(Vec::new()) };
    let layers = [slide, layout.root(), master.root()];
    let map = layers.iter().find_map(|layer| layer.first("overrideClrMapping").or(layer.child("clrMap")));
    let color = |fill: Node| {
        let mut color = fill.children().next().filter(|color| color.children().next().is_none())?;
        if color.name() == "schemeClr" {
            let name = map?.attr(&color.attr("val")?)?;
            color = theme.root().first("clrScheme")?.child(&name)?.children().next()?;
        }
        legibility::color(&color.attr("lastClr").or(color.attr("val"))?)
    };
    let ground = layers.iter().find_map(|layer| layer.first("bg")).map_or(Some(WHITE), |ground| {
        let is_plain = |style: &Node| style.number("idx") == Some(1001);
        color(ground.child("bgRef").filter(is_plain).or(ground.first("bgPr").and_then(|own| own.child("solidFill")))?)
    });
    let all = layers.iter().filter_map(|layer| layer.first("spTree")).flat_map(Node::children);
    let painted: Vec<_> = all.filter(|shape| is_painted(*shape)).map(area).collect();
    let is_clear = |shape: &Node| {
        let meet = |a: &Range<i64>, b: &Range<i64>| a.start <= b.end && b.start <= a.end;
        let is_apart =
            |own: &[Range<i64>; 2], other: &[Range<i64>; 2]| !meet(&own[0], &other[0]) || !meet(&own[1], &other[1]);
        area(*shape)
            .is_some_and(|own| painted.iter().all(|other| other.as_ref().is_some_and(|other| is_apart(&own, other))))
    };
    let runs = boxes.into_iter().filter(is_clear).flat_map(|shape| shape.all("r"));
    Ok(runs.filter(|&run| blends_in(fill(run).and_then(color), ground)).filter_map(|run| run.child("t")).collect())
}

/// Whether it may put any colour behind text.
fn is_painted(shape: Node) -> bool {
    match shape.name() {
        "sp" => {
            let own = shape.child("spPr").and_then(|all| all.children().find(|child| child.name().ends_with("Fill")));
            own.map_or(shape.child("style").is_some(), |fill| fill.name() != "noFill")
        }
        name => matches!(name, "pic" | "grpSp" | "graphicFrame" | "cxnSp" | "AlternateContent"),
    }
}

/// Across and down. `None` if it is turned, or has its place from a layout.
fn area(shape: Node) -> Option<[Range<i64>; 2]> {
    let place = shape.first("xfrm").filter(|place| place.attr("rot").is_none_or(|angle| angle == "0"))?;
    let number = |child, name| place.child(child)?.attr(name)?.parse::<i32>().ok().map(i64::from);
    let (x, y) = (number("off", "x")?, number("off", "y")?);
    Some([x..x + number("ext", "cx")?, y..y + number("ext", "cy")?])
}
