#include <stdlib.h>
#include <string.h>

#include <ghmm/ghmm.h>
#include <ghmm/model.h>
#include <ghmm/reestimate.h>
#include <ghmm/sequence.h>

#include "hmm_peers.h"

static ghmm_dmodel *dense_model(int states, int symbols, const double *initial,
                                const double *transitions, const double *emissions) {
    int *degrees = calloc((size_t)states, sizeof *degrees);
    if (degrees == NULL) {
        return NULL;
    }
    for (int state = 0; state < states; state++) {
        degrees[state] = states;
    }
    ghmm_dmodel *model = ghmm_dmodel_calloc(symbols, states, GHMM_kDiscreteHMM, degrees, degrees);
    free(degrees);
    for (int from = 0; model != NULL && from < states; from++) {
        ghmm_dstate *state = &model->s[from];
        state->pi = initial[from];
        state->in_states = state->out_states = states;
        memcpy(state->b, emissions + from * symbols, (size_t)symbols * sizeof(double));
        for (int other = 0; other < states; other++) {
            state->in_id[other] = state->out_id[other] = other;
            state->out_a[other] = transitions[from * states + other];
            state->in_a[other] = transitions[other * states + from];
        }
    }
    return model;
}

static int train(ghmm_dmodel *model, int count, const int *sequences, const int *lengths,
                 const double *weights, int iterations) {
    ghmm_dseq data = {.seq = calloc((size_t)count, sizeof(int *)),
                      .seq_w = calloc((size_t)count, sizeof(double)),
                      .seq_len = (int *)lengths,
                      .seq_number = count};
    int status = -1;
    if (data.seq != NULL && data.seq_w != NULL) {
        for (int index = 0; index < count; index++) {
            data.seq[index] = (int *)sequences;
            data.seq_w[index] = weights == NULL ? 1 : weights[index];
            data.total_w += data.seq_w[index];
            sequences += lengths[index];
        }
        status = ghmm_dmodel_baum_welch_nstep(model, &data, iterations, 0);
    }
    free(data.seq);
    free(data.seq_w);
    return status;
}

int ghmm_fit(int states, int symbols, double *initial, double *transitions, double *emissions,
             int count, const int *sequences, const int *lengths, const double *weights,
             int iterations) {
    ghmm_dmodel *model = dense_model(states, symbols, initial, transitions, emissions);
    if (model == NULL) {
        return -1;
    }
    int status = train(model, count, sequences, lengths, weights, iterations);
    for (int from = 0; from < states; from++) {
        initial[from] = model->s[from].pi;
        memcpy(transitions + from * states, model->s[from].out_a, (size_t)states * sizeof(double));
        memcpy(emissions + from * symbols, model->s[from].b, (size_t)symbols * sizeof(double));
    }
    ghmm_dmodel_free(&model);
    return status;
}
