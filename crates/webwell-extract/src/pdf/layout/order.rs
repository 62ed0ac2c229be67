//! Reading order. Most producers draw a page in that order, so it stands wherever the geometry does not contradict it.

use crate::pdf::geometry::Rect;

/// A page with more parts keeps its drawing order, since the comparison is cubic at worst.
const MAX_PLACES: usize = 300;

pub(super) struct Place {
    pub rect: Rect,
    /// Whether it is running text.
    pub is_column: bool,
}

/// The indexes of `places`, which are in drawing order, in reading order.
pub(super) fn reading_order(places: &[Place]) -> Vec<usize> {
    if places.len() > MAX_PLACES {
        return (0..places.len()).collect();
    }
    let mut order = Vec::with_capacity(places.len());
    let mut seen = vec![false; places.len()];
    for index in 0..places.len() {
        visit(index, places, &mut seen, &mut order);
    }
    order
}

/// Adds a place after everything that must be read before it.
fn visit(index: usize, places: &[Place], seen: &mut [bool], order: &mut Vec<usize>) {
    if std::mem::replace(&mut seen[index], true) {
        return;
    }
    for other in 0..places.len() {
        if !seen[other] && precedes(&places[other], &places[index], places) {
            visit(other, places, seen, order);
        }
    }
    order.push(index);
}

fn precedes(first: &Place, second: &Place, all: &[Place]) -> bool {
    let (a, b) = (first.rect, second.rect);
    if a.x_overlap(b) > 0.3 * a.width().min(b.width()) {
        return a.bottom < b.top + 0.3 * a.height().min(b.height()).min(10.0);
    }
    // Of two like columns the left comes first, unless something across both parts it from a higher right one.
    let are_columns = first.is_column && second.is_column && (0.7..1.4).contains(&(a.width() / b.width()));
    let parts_them = |place: &Place| {
        (b.center().1..a.center().1).contains(&place.rect.center().1)
            && place.rect.x_overlap(a) > 0.0
            && place.rect.x_overlap(b) > 0.0
    };
    are_columns && a.right <= b.left && a.y_overlap(b) > 0.0 && !all.iter().any(parts_them)
}
