/* What the readers of instances and solutions accept, and how they refuse the rest. */
#include "testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/memory.h"

#define POINTS "TYPE: TSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"
#define EXPLICIT "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\n"
#define FULL EXPLICIT "EDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n"
#define TRIANGLE POINTS "1 0 0\n2 3 0\n3 0 4\n"

static hmmeda_status parse(const char *text, const char *kind, size_t instance,
                           hmmeda_problem **problem) {
    return hmmeda_problem_parse(text, strlen(text), "f", kind, instance, problem, &test_error);
}

static hmmeda_problem *parsed(const char *text, hmmeda_problem_info *info) {
    hmmeda_problem *problem = NULL;
    assert_ok(parse(text, NULL, 0, &problem));
    hmmeda_problem_describe(problem, info);
    return problem;
}

TEST(damage_is_refused_with_the_name_and_line) {
    const char *const cases[][3] = {
        {NULL, "", "f:1: no line starts with a number"},
        {NULL, POINTS "1 0 0\n2 3 0\n", "f:6: NODE_COORD_SECTION ends after 2 cities"},
        {NULL, POINTS "1 0 0\n2 3 0\nEOF\n", "f:7: NODE_COORD_SECTION ends after 2 cities"},
        {NULL, TRIANGLE "4 1 1\n", "f:8: NODE_COORD_SECTION holds more numbers"},
        {NULL, POINTS "1 0 0\n1 3 0\n", "f:6: city 1 is listed twice"},
        {NULL, POINTS "4 0 0\n", "f:5: there is no city 4"},
        {NULL, POINTS "1 0,5 0,5\n", "f:5: expected a city's number and 2 coordinates, found 5"},
        {NULL, POINTS "1 nan 0\n", "f:5: expected a number for NODE_COORD_SECTION, found \"nan\""},
        {NULL, TRIANGLE "DIMENSION: 4\n", "f:8: DIMENSION is given twice"},
        {NULL, TRIANGLE "FIXED_EDGES_SECTION\n1 2\n-1\n", "f:8: fixed edges"},
        {NULL, TRIANGLE "EDGE_WEIGHT_SECTION\n", "f:8: EDGE_WEIGHT_SECTION contradicts"},
        {NULL, "TYPE: CVRP\n", "f:1: TYPE is \"CVRP\""},
        {NULL, "TYPE: TSP\r\rDIMENSION: 0\r", "f:3: DIMENSION must be a whole number"},
        {NULL, "TYPE: TSP\r\nNODE_COORD_SECTION\r\n", "f:2: DIMENSION must come before"},
        {NULL, "TYPE: TSP\n1 2 3\n", "f:2: numbers stand outside any section"},
        {NULL, "EDGE_WEIGHT_TYPE: XRAY1\n", "f:1: EDGE_WEIGHT_TYPE \"XRAY1\" is not supported"},
        {NULL, EXPLICIT, "f:2: the file ends without an EDGE_WEIGHT_SECTION"},
        {NULL, EXPLICIT "EDGE_WEIGHT_FORMAT: ROWS\n", "f:3: unknown EDGE_WEIGHT_FORMAT"},
        {NULL, EXPLICIT "EDGE_WEIGHT_SECTION\n",
         "f:3: EDGE_WEIGHT_SECTION needs an EDGE_WEIGHT_FORMAT"},
        {NULL, "TYPE: ATSP\n" EXPLICIT "EDGE_WEIGHT_FORMAT: UPPER_ROW\nEDGE_WEIGHT_SECTION\n1 2 3",
         "f:5: an ATSP needs a FULL_MATRIX"},
        {NULL, "TYPE: TSP\n" FULL "0 1 2\n1 0 3\n2 4 0\n",
         "f:8: TYPE is TSP, but the distance from 3 to 2"},
        {NULL, FULL "0 1 2\n1 0 3\n2 4 0\nTYPE: TSP", "f:8: TYPE must come before"},
        {NULL, FULL "0 100 200\n100 0 300\n",
         "f:6: the file ends before the end of EDGE_WEIGHT_SECTION"},
        {NULL, "2\n0 1\n1 0\n0 3\n", "f:4: the file ends with 6 numbers after the size 2"},
        {NULL, "2\n0,0;1,5\n2,5;0,0\n", "f:2: this row has twice 2 numbers"},
        {"qap", "9000\n1 2 3\n", "f:1: the pair of matrices needs 162000000 numbers"},
        {"lop", "2\n0 1\n1 0\n0 3\n", "f:4: unexpected \"0\" after the end of the matrix"},
        {"lop", "2\n0 1\n1 O\n", "f:3: expected a number for the matrix, found \"O\""},
        {"flowshop", "2\n0 1\n1 0\n", "f:1: expected a line with the numbers of jobs"},
        {NULL, "90000 900\n1 2 3\n", "f:1: the table of times needs 81000000 numbers"},
        {NULL, "3 2\n10 20 30\n40 50\n", "f:3: the file ends before the end of the table"},
        {NULL, "3 2\n1 2 3 4 5\n6\n", "f:2: the times of machine 1 end inside a line"},
        {NULL, "3 2\n1 2 3\n4 -5 6\n", "f:3: a processing time is negative"},
        {NULL, "3 2\n1 2\n3 4\n5 6\n", "f:2: this row has 2 times"},
        {NULL, "3 2\n1 2 3\n4 5 6\n7 8 9\n", "f:4: the table of times needs 56 numbers"},
        {NULL, "2 2\n0 5 1 6\n1 7 0 8\n", "f:3: expected machine 0 for job 2, found 1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        hmmeda_problem *problem = NULL;
        assert_fails(parse(cases[i][1], cases[i][0], 0, &problem), HMMEDA_ERROR_FORMAT,
                     cases[i][2]);
        assert_null(problem);
    }
}

TEST(limits_and_wrong_requests_are_refused) {
    hmmeda_problem *problem = NULL;
    assert_fails(parse("DIMENSION: 100001\n", NULL, 0, &problem), HMMEDA_ERROR_LIMIT, "f:1:");
    assert_fails(parse("10001\n1 2\n", NULL, 0, &problem), HMMEDA_ERROR_LIMIT, "limit of 10000");
    assert_fails(parse("1\n9007199254740993\n", NULL, 0, &problem), HMMEDA_ERROR_LIMIT, "2^53");
    assert_fails(parse(TRIANGLE, "vrp", 0, &problem), HMMEDA_ERROR_OPTION, "tsp, flowshop");
    assert_fails(parse(TRIANGLE, NULL, 2, &problem), HMMEDA_ERROR_ARGUMENT, "no instance 2");
    assert_fails(hmmeda_problem_parse("1\0", 2, "f", NULL, 0, &problem, &test_error),
                 HMMEDA_ERROR_FORMAT, "UTF-16");
    assert_fails(hmmeda_problem_parse("1\n5", 3, "half.dat", NULL, 0, &problem, &test_error),
                 HMMEDA_ERROR_FORMAT, "half a QAP");
    assert_fails(hmmeda_problem_load("missing.tsp", NULL, 0, &problem, &test_error),
                 HMMEDA_ERROR_IO, "missing.tsp");
    assert_fails(hmmeda_problem_load(".", NULL, 0, &problem, &test_error), HMMEDA_ERROR_IO,
                 "directory");
}

TEST(the_identity_follows_the_numbers_and_not_their_spelling) {
    const char *const groups[][3] = {
        {TRIANGLE,
         "\xef\xbb\xbfMy stops\r\ndimension : 3\r\nedge_weight_type euc_2d\r\n\r\n"
         "node_coord_section:\r\n 003\t0\t4.0\r\n1,0,0\r\n2;+3e0;0\r\nEOF\r\n9 9 9",
         TRIANGLE "EOF"},
        {POINTS "1 0 0\n2 3 0\n3 0 5\n", POINTS "1 0 0\n2 3 0\n3 0 5.00000000000000000"},
        {"TYPE: TSP\n" FULL "9 1 2 1 9 3 2 3 9",
         EXPLICIT "EDGE_WEIGHT_FORMAT: UPPER_ROW\nEDGE_WEIGHT_SECTION\n1 2 3"},
        {"2\n0 1\n2 0\n", "Name of the matrix\r2,\r\"0\",\"1\"\r,\r2,0", "2\n0 1 2 0"},
        {"3 2\n1 2 3\n4 5 6\n", "jobs, machines:\n3 2 77 1 1\ntimes :\n1 2 3\n4 5 6\n",
         "+++\ninstance a\n3 2\n0 1 1 4\n0 2 1 5\n0 3 1 6\n+++ END"},
    };
    char earlier[HMMEDA_DIGEST_SIZE] = "";
    for (size_t group = 0; group < COUNT_OF(groups); group++) {
        for (size_t i = 0; i < 3 && groups[group][i] != NULL; i++) {
            hmmeda_problem_info info;
            hmmeda_problem *problem = parsed(groups[group][i], &info);
            assert_int_equal(strcmp(info.identity, earlier) == 0, i > 0);
            memcpy(earlier, info.identity, sizeof earlier);
            hmmeda_problem_free(problem);
        }
    }
}

TEST(only_a_symmetric_tour_is_reversible) {
    const char *const texts[] = {TRIANGLE, "TYPE: ATSP\n" FULL "0 1 2 3 0 4 5 6 0", "1\n5\n"};
    const unsigned flags[] = {HMMEDA_CYCLIC | HMMEDA_REVERSIBLE, HMMEDA_CYCLIC, 0};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        hmmeda_problem_info info;
        hmmeda_space_info space;
        hmmeda_problem *problem = parsed(texts[i], &info);
        hmmeda_space_describe(info.space, &space);
        assert_int_equal(space.flags, flags[i]);
        assert_int_equal(info.default_evaluations, 1000 * space.max_length);
        hmmeda_problem_free(problem);
    }
}

TEST(a_file_is_loaded_by_its_path) {
    hmmeda_problem *problem = NULL;
    hmmeda_problem_info info;
    assert_ok(hmmeda_problem_load("examples/demo.tsp", NULL, 0, &problem, &test_error));
    hmmeda_problem_describe(problem, &info);
    assert_string_equal(info.name, "demo");
    assert_non_null(info.coordinates);
    hmmeda_problem_free(problem);
}

static hmmeda_status parse_solution(const char *text, int32_t order[3], double *stated) {
    hmmeda_problem_info info;
    hmmeda_problem *problem = parsed(TRIANGLE, &info);
    hmmeda_status status =
        hmmeda_problem_parse_solution(problem, text, strlen(text), "s", order, stated, &test_error);
    hmmeda_problem_free(problem);
    return status;
}

TEST(solutions_are_read_in_every_layout) {
    const char *const texts[] = {"3 12\n2,3,1",
                                 "2 3 1",
                                 "stop\r\n2\r\n3\r\n1\r\n",
                                 "2 3 1 2",
                                 "3\n1 2 0\n",
                                 "TYPE : TOUR\nDIMENSION : 3\nTOUR_SECTION\n2\n3 1\n-1\n-1\nEOF\n"};
    const int32_t expected[] = {1, 2, 0};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        int32_t order[3];
        double stated = 0;
        assert_ok(parse_solution(texts[i], order, &stated));
        assert_memory_equal(order, expected, sizeof order);
        assert_true(i == 0 ? stated == 12 : isnan(stated));
    }
}

TEST(a_stated_cost_may_be_too_large_to_be_exact) {
    int32_t order[3];
    double stated = 0;
    assert_ok(parse_solution("3 -3.2e19\n1 2 3\n", order, &stated));
    assert_near(stated, -3.2e19, 0);
}

TEST(wrong_solutions_are_refused) {
    const char *const cases[][2] = {{"1\n2\n", "s:2: the solution ends after 2 numbers"},
                                    {"1 2 3 4 5", "s:1: the solution ends after 5 numbers"},
                                    {"1\n2\n2\n", "s:3: item 2 is listed twice"},
                                    {"1 2 4", "s:1: there is no item 4"},
                                    {"0 2 3", "s:1: there is no item 0"},
                                    {"1 2.5 3", "s:1: there is no item 2.5"},
                                    {"1 2 3 -1\n3 2 1 -1\n", "s:2: more numbers follow"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int32_t order[3];
        assert_fails(parse_solution(cases[i][0], order, NULL), HMMEDA_ERROR_FORMAT, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damage_is_refused_with_the_name_and_line),
        cmocka_unit_test(limits_and_wrong_requests_are_refused),
        cmocka_unit_test(the_identity_follows_the_numbers_and_not_their_spelling),
        cmocka_unit_test(only_a_symmetric_tour_is_reversible),
        cmocka_unit_test(a_file_is_loaded_by_its_path),
        cmocka_unit_test(solutions_are_read_in_every_layout),
        cmocka_unit_test(a_stated_cost_may_be_too_large_to_be_exact),
        cmocka_unit_test(wrong_solutions_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
