// How much each feature tells of a target, by ReliefF (Kononenko 1994): a feature is relevant if a
// row differs in it more from its nearest rows of another target than from those of a like one.
#pragma once

#include "tessom/dataset/dataset.h"

namespace tessom {

// The rows must be prepared with their target. Gives the most relevant column the weight 1.
void weigh_by_relevance(Dataset& rows, Preparation& preparation);

// The part of that which sees rows, for wherever a sample of them is.
Message relevance_on_sample(const Message& job, const Prepared& sample);

}  // namespace tessom
