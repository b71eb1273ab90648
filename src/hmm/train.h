/* Baum-Welch with working memory that lasts from one fit to the next. */
#ifndef HMMEDA_HMM_TRAIN_H
#define HMMEDA_HMM_TRAIN_H

#include "hmm/model.h"
#include "support/threads.h"

typedef struct hmm_trainer hmm_trainer;

/* For models of any size. The pool is borrowed, and may be NULL. NULL if memory runs out. */
hmm_trainer *hmm_trainer_create(thread_pool *pool);
void hmm_trainer_free(hmm_trainer *trainer);

/* As hmmeda_hmm_fit, on the trainer's pool: `settings->threads` is not read. It allocates only
 * when it needs more room than any earlier fit did. */
hmmeda_status hmm_trainer_fit(hmm_trainer *trainer, hmmeda_hmm *model,
                              const hmmeda_sequences *sequences,
                              const hmmeda_fit_settings *settings, hmmeda_fit_report *report,
                              hmmeda_error *error);

#endif
