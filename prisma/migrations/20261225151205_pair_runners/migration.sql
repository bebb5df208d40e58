-- AlterTable
ALTER TABLE "Runner" ADD COLUMN     "draining" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "laptop" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "removedAt" TIMESTAMPTZ(3),
ADD COLUMN     "revokedAt" TIMESTAMPTZ(3),
ADD COLUMN     "vitals" JSONB,
ADD COLUMN     "vitalsAt" TIMESTAMPTZ(3);

-- AlterTable
ALTER TABLE "Card" ADD COLUMN     "chosenRunnerId" TEXT;

-- CreateTable
CREATE TABLE "PairingCode" (
    "id" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "usedAt" TIMESTAMPTZ(3),
    "runnerId" TEXT,

    CONSTRAINT "PairingCode_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "PairingCode_hash_key" ON "PairingCode"("hash");

-- AddForeignKey
ALTER TABLE "PairingCode" ADD CONSTRAINT "PairingCode_runnerId_fkey" FOREIGN KEY ("runnerId") REFERENCES "Runner"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Card" ADD CONSTRAINT "Card_chosenRunnerId_fkey" FOREIGN KEY ("chosenRunnerId") REFERENCES "Runner"("id") ON DELETE SET NULL ON UPDATE CASCADE;
