#include "problems/features/neighbors.h"

enum { WIDEST_VECTOR = ROW_PADDING * sizeof(float) };

static void allocate_points(point_set *set, size_t rows, size_t dimensions, arena *memory) {
    set->points = ARENA_ARRAY(memory, rows, int32_t);
    set->point_of_row = ARENA_ARRAY(memory, rows, int32_t);
    set->planes = ARENA_ARRAY(memory, rows * plane_count(dimensions), vquad);
}

static void allocate_tree(tree *index, size_t room, size_t dimensions, arena *memory) {
    index->nodes = ARENA_ARRAY(memory, room, tree_node);
    index->boxes = ARENA_ARRAY(memory, room * 2 * plane_count(dimensions), vquad);
    index->bundles = ARENA_ARRAY(memory, room, bundle);
    index->coordinates = ARENA_ARRAY(memory, room * QUAD * plane_count(dimensions), vquad);
}

void workspace_allocate(workspace *work, const workspace_shape *shape, arena *memory) {
    size_t train = round_up(shape->train_rows + 1, ROW_PADDING);
    size_t test = round_up(shape->test_rows + 1, ROW_PADDING);
    size_t larger = train > test ? train : test;
    size_t room = tree_room(shape->train_rows);
    allocate_points(&work->train, train, shape->dimensions, memory);
    allocate_points(&work->test, test, shape->dimensions, memory);
    work->train.weights = ARENA_ARRAY(memory, train, int32_t);
    work->train.sums = ARENA_ARRAY(memory, train, int64_t);
    allocate_tree(&work->index, room, shape->dimensions, memory);
    work->index.homes = ARENA_ARRAY(memory, larger, int32_t);
    work->slots = ARENA_ARRAY(memory, (size_t)1 << slot_bits(larger), int32_t);
    work->scratch = ARENA_ARRAY(memory, larger, int32_t);
    work->zeros = ARENA_ARRAY(memory, larger, float);
    work->stack = ARENA_ARRAY(memory, room, int32_t);
    work->scanned = ARENA_ARRAY(memory, room, int32_t);
    work->node_bounds = arena_allocate(memory, room, WIDEST_VECTOR);
    work->estimates = arena_allocate(memory, room, WIDEST_VECTOR);
    work->distances = arena_allocate(memory, room * QUAD, WIDEST_VECTOR);
    work->queries = arena_allocate(memory, round_up(shape->dimensions, QUAD), WIDEST_VECTOR);
    work->nearest = arena_allocate(memory, shape->neighbors, WIDEST_VECTOR);
    work->votes = arena_allocate(memory, shape->classes, WIDEST_VECTOR);
    work->winners = ARENA_ARRAY(memory, larger, int32_t);
    work->totals = ARENA_ARRAY(memory, larger, int64_t);
}
