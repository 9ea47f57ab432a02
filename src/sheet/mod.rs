mod cells;
mod columns;
mod grid;
pub fn cut_cells(page: &crate::input::Page) -> Vec<(crate::finding::Corners, image::GrayImage)> {
    static M: std::sync::LazyLock<crate::infer::Models> = std::sync::LazyLock::new(crate::infer::Models::built_in);
    grid::find(&M.grid, &page.grey, None).unwrap().unwrap_or_default().blocks.iter().flat_map(|b| b[1..b.len()-1].iter().flatten()).map(|c| (page.corners(c), cells::cut(&page.grey, c, 2).to_image())).collect()
}
pub fn diagrams(page: &crate::input::Page) -> Vec<crate::finding::Diagram> {
    static M: std::sync::LazyLock<crate::infer::Models> = std::sync::LazyLock::new(crate::infer::Models::built_in);
    crate::diagram::read_page(&M, &Default::default(), page).unwrap()
}
